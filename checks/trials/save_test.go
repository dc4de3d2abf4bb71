package trials

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
)

const writtenSteps = `[{"user": "no", "request": {"method": "POST", "path": "/a?b=c, d", "body": {"n": 9007199254740993, "s": "1e3", "t": "true", "u": "{unique}", "v": "a\nb", "w": "", "x": null, "<<": "~"}},
	"extract": {"id": "$..['id']"}}, {"parallel": [{"request": {"path": "/a/{id}"}, "expect": {"status": "2xx"}}]}]`

func TestSavedPlanKeepsTheRestOfItsFile(t *testing.T) {
	var steps []Step
	if err := json.Unmarshal([]byte(writtenSteps), &steps); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ file, sentence, kept string }{
		"a sentence":      {"blockers:\n  # Above.\n  - It holds # Beside.\n  - Another\n", "It holds", "# Beside."},
		"with a colon":    {"blockers:\n  - It holds: always\n", "It holds: always", "always"},
		"with a severity": {"blockers: [{text: It holds, severity: low}]", "It holds", "severity: low"},
		"folded":          {"blockers:\n  - >\n    It\n    holds\n", "It holds", "It holds"},
		"beside anchors":  {"blockers:\n  - It holds\n  - {text: b, steps: [&s {request: {path: /}, expect: {status: 200}}, *s]}\n", "It holds", "*s"},
	} {
		t.Run(name, func(t *testing.T) {
			before, _ := parseTrial("a.yaml", []byte(c.file))
			before.blockers[0].plan, _ = plan.Compile(steps)
			text, err := withSteps([]byte(c.file), c.sentence, steps)
			after, _ := parseTrial("a.yaml", text)
			if err != nil || !after.blockers[0].planned() || !reflect.DeepEqual(before, after) || !strings.Contains(string(text), c.kept) {
				t.Fatalf("%v\n%s", err, text)
			}
			if _, err := withSteps(text, c.sentence, steps); err == nil {
				t.Error("a plan was replaced")
			}
		})
	}
}

// FuzzWrittenSteps holds that a saved plan is the plan that ran.
func FuzzWrittenSteps(f *testing.F) {
	f.Add(writtenSteps)
	f.Add(`[{"request": {"path": "/", "body": "a: b #c"}, "repeat": 2, "parallel": true, "expect": {"json": {"null": "0x1F", "1": "2020-01-02"}}}]`)
	f.Add(`[{"request": {"path": "/"}, "expects": {}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		var steps []Step
		if json.Unmarshal([]byte(text), &steps) != nil {
			return
		}
		ran, err := plan.Compile(steps)
		if err != nil {
			return
		}
		saved, err := withSteps([]byte("blockers: [a]"), "a", steps)
		if err != nil {
			t.Fatal(err)
		}
		if trial, _ := parseTrial("a.yaml", saved); !reflect.DeepEqual(trial.blockers[0].plan, ran) {
			t.Errorf("%s was saved as\n%s", text, saved)
		}
	})
}
