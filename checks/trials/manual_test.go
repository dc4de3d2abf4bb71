package trials

import (
	"os"
	"regexp"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

// examples returns the YAML blocks of a page of the manual that open in a given way.
func examples(t *testing.T, page, opening string) (found [][]byte) {
	t.Helper()
	text, err := os.ReadFile("../../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?ms)^```yaml\n("+opening+".*?)^```$").FindAllSubmatch(text, -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("%s has no examples", page)
	}
	return found
}

func TestTheManualsTrialsAndPlansAreValid(t *testing.T) {
	for _, text := range examples(t, "trials.md", "# "+Folder) {
		if _, err := parseTrial("trials.md", text); err != nil {
			t.Errorf("%v\n%s", err, text)
		}
	}
	for _, text := range examples(t, "plans.md", "- ") {
		document, err := plan.ReadDocument(text)
		if err == nil {
			_, err = plan.Parse(document)
		}
		if err != nil {
			t.Errorf("%v\n%s", err, text)
		}
	}
}
