package contract_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func TestTheManualsContractsAndSettingsAreValid(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	example := regexp.MustCompile("(?ms)^````markdown\n(.*?)^````$|^```yaml\n(.*?)^```$")
	// Plans, trial files and workflows are YAML too.
	noSettings := regexp.MustCompile(`\A- |(?m)^(?:title|on|jobs|steps|repos):`)
	found := 0
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range example.FindAllStringSubmatch(string(text), -1) {
			whole, settings := match[1], match[2]
			if noSettings.MatchString(settings) {
				continue
			}
			if whole == "" {
				whole = fmt.Sprintf("## Definition of Done\n```sh\nmake test\n```\n## Settings\n```yaml\n%s```\n", settings)
			}
			found++
			if _, err := contract.Parse(contract.FileName, []byte(whole)); err != nil {
				t.Errorf("%s: %v\n%s", page, err, strings.TrimSpace(whole))
			}
		}
	}
	if found == 0 {
		t.Error("the manual has no examples")
	}
}
