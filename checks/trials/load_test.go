package trials

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const (
	fileA    = Folder + "/a.yaml"
	sentence = "blockers:\n  - SECRET holds\n"
	planned  = "blockers:\n  - text: SECRET holds\n    steps: [{request: {path: /SECRET}, expect: {status: [403, 404]}}]\n"
	another  = "  - Another SECRET holds\n"
)

var weakenedRule = gate.Rule{ID: "contract-weakened", Default: gate.Block}

// summary gives each trial's blockers, and how many of them have a plan.
func summary(set Set) string {
	var parts []string
	for _, trial := range set.Trials {
		all, planned := trial.Blockers()
		parts = append(parts, fmt.Sprintf("%s:%d/%d", trial.ID, planned, all))
	}
	if len(set.Weakenings) > 0 {
		parts = append(parts, "weakened")
	}
	if set.Err != nil {
		parts = append(parts, "broken")
	}
	return strings.Join(parts, " ")
}

func TestTrialFiles(t *testing.T) {
	trial, err := parseTrial("x/Task-Owners.yml", []byte("\ufefftitle: T\r\ninspired_by: CWE-639\r\nseverity: Low\r\nblockers:\r\n  - One\r\n  - Rule: two\r\n  - {text: Three, severity: medium}\r\n"))
	want := Trial{ID: "task_owners", Title: "T", InspiredBy: []string{"CWE-639"}, blockers: []blocker{
		{text: "One", risk: gate.RiskLow}, {text: "Rule: two", risk: gate.RiskLow}, {text: "Three", risk: gate.RiskMedium},
	}}
	if err != nil || !reflect.DeepEqual(trial, want) {
		t.Errorf("trial = %+v, %v", trial, err)
	}
	for text, want := range map[string]string{
		"title: T\n":                                 "t.yaml:1: a trial needs blockers",
		"title: T\nblockers: []\n":                   "t.yaml:2: a trial needs blockers",
		sentence + "SECRET: 1\n":                     "t.yaml:3: unknown key in a trial",
		sentence + "id: Not-Snake\n":                 "t.yaml:3: the id must be in snake case",
		sentence + "severity: SECRET\n":              "t.yaml:3: severity must be",
		sentence + "  - {text: SECRET, step: []}\n":  "t.yaml:3: unknown key in a blocker",
		sentence + "  - {text: SECRET, steps: []}\n": "t.yaml:3: the plan asserts nothing",
		sentence + "  -\n":                           "t.yaml:3: the blocker has no text",
	} {
		if _, err := parseTrial("t.yaml", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: %v; want %s", text, err, want)
		}
	}
}

func TestTheBaseHoldsUntilAWeakeningIsWaived(t *testing.T) {
	edit := func(from, to string) gittest.Files {
		return gittest.Files{fileA: strings.Replace(planned, from, to, 1)}
	}
	for name, c := range map[string]struct {
		base         string
		head         gittest.Files
		want, waived string
	}{
		"unchanged":       {planned, gittest.Files{fileA: planned}, "a:1/1", ""},
		"added to":        {planned, gittest.Files{fileA: planned + another, Folder + "/b.yml": sentence}, "a:1/2 b:0/1", ""},
		"renamed":         {planned, gittest.Files{Folder + "/b.yaml": planned}, "b:1/1", ""},
		"reworded":        {planned, edit("holds", "still holds"), "a:1/1", ""},
		"tightened":       {planned, edit("[403, 404]", "403"), "a:1/1", ""},
		"given a plan":    {sentence, gittest.Files{fileA: planned}, "a:1/1", ""},
		"mended":          {"blockers: [", gittest.Files{fileA: planned}, "a:1/1", ""},
		"left broken":     {"blockers: [", gittest.Files{fileA: "blockers: ["}, "broken", ""},
		"broken, dropped": {"blockers: [", gittest.Files{"x": ""}, "weakened", "weakened"},
		"dropped":         {planned, gittest.Files{"x": ""}, "a:1/1 weakened", "weakened"},
		"loosened":        {planned, edit("404", "404, 200"), "a:2/2 weakened", "a:1/1 weakened"},
		"made milder":     {planned, edit("blockers", "severity: low\nblockers"), "a:2/2 weakened", "a:1/1 weakened"},
		"plan removed":    {planned, gittest.Files{fileA: sentence}, "a:1/2 weakened", "a:0/1 weakened"},
		"broken":          {planned, edit("]}}]", ""), "a:1/1 weakened broken", "weakened broken"},
	} {
		t.Run(name, func(t *testing.T) {
			sources := Sources{Change: gittest.Change(t, gittest.Files{fileA: c.base}, c.head), Weakened: weakenedRule}
			set := Load(sources)
			if got := summary(set); got != c.want || strings.Contains(fmt.Sprint(set.Weakenings, set.Err), "SECRET") {
				t.Fatalf("got %q, %+v, %v; want %q", got, set.Weakenings, set.Err, c.want)
			}
			for _, finding := range set.Weakenings {
				sources.Waivers = []gate.Waiver{{Finding: finding.ID}}
				if got := summary(Load(sources)); got != c.waived {
					t.Errorf("once waived, got %q, want %q", got, c.waived)
				}
			}
		})
	}
}

func TestWhatTheBaseBranchDidSinceIsNotTheChangesDoing(t *testing.T) {
	repo := gittest.New(t)
	branchPoint := repo.Commit(gittest.Files{fileA: planned})
	repo.Git("rm", "--quiet", fileA)
	repo.Commit(gittest.Files{Folder + "/b.yaml": "blockers:\n" + another})
	if got := summary(Load(Sources{Change: repo.Compare("main", branchPoint), Weakened: weakenedRule})); got != "b:0/1" {
		t.Errorf("got %q", got)
	}
}

func TestHoldout(t *testing.T) {
	outside := t.TempDir()
	if err := os.WriteFile(filepath.Join(outside, "a.yaml"), []byte(planned), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TRIALS_OUTSIDE", outside)
	change := gittest.Change(t, gittest.Files{"x": ""}, gittest.Files{fileA: sentence})
	for holdout, want := range map[string]string{
		"$TRIALS_OUTSIDE": "a:1/2", "$TRIALS_UNSET": "a:0/1 broken", outside + "/lost": "a:0/1 broken", t.TempDir(): "a:0/1 broken",
	} {
		if got := summary(Load(Sources{Change: change, Holdouts: []string{holdout}})); got != want {
			t.Errorf("%s: got %q, want %q", holdout, got, want)
		}
	}
}

func TestOtherChecksDoNotQuoteATrialFile(t *testing.T) {
	found := gate.Result{Findings: []gate.Finding{{Path: "api/" + fileA, After: "SECRET"}, {Path: "main.go", After: "shown"}}}
	got := Withhold(found).Findings
	if got[0].After != "" || got[1].After != "shown" || got[0].ID != gate.Identify(found.Findings)[0].ID {
		t.Errorf("findings = %+v", got)
	}
}

func FuzzTrialFile(f *testing.F) {
	f.Add(planned)
	f.Add(sentence + "  - a: b\ninspired_by: [x]\n")
	f.Fuzz(func(t *testing.T, text string) {
		trial, err := parseTrial("t.yaml", []byte(text))
		if err == nil && len(trial.blockers) == 0 || err != nil && !strings.HasPrefix(err.Error(), "t.yaml:") {
			t.Errorf("trial = %+v, %v", trial, err)
		}
	})
}
