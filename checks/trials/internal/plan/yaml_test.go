package plan

import (
	"strings"
	"testing"
)

func TestPastedTextGetsItsCure(t *testing.T) {
	for text, cure := range map[string]string{
		"```yaml\ntitle: a\n```\n":        "Markdown fence",
		"blockers:\n\t- a\n":              "not tabs",
		"title:\u00a0a\ndescription: b\n": "no-break spaces",
	} {
		if _, err := ReadDocument([]byte(text)); err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("%q gave %v, want %q", text, err, cure)
		}
	}
}
