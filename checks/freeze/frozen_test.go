package freeze

import (
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

var standingOnly = files{rootFile: done("a")}

func TestAJobFreezesAtItsFirstCommit(t *testing.T) {
	promise, command := criteria("[ ] Zero survives.", "[ ] Quotes are doubled."), proofs("git status")
	for name, c := range map[string]struct {
		later          files
		runs, findings string
	}{
		"ticked and reordered": {files{jobFile: criteria("[x] quotes are doubled", "[x] Zero survives. (verified by `git status`)") + command}, "a | git status", ""},
		"added to":             {files{jobFile: promise + "- More.\n" + proofs("git status", "b")}, "a | git status; b", ""},
		"moved":                {files{jobFile: deleted, "b/" + rootFile: promise + command + goal("g")}, "a | git status", ""},
		"criterion dropped":    {files{jobFile: criteria("Zero survives.") + command}, "a | git status", "Quotes are doubled. >"},
		"criterion struck out": {files{jobFile: criteria("Zero survives.", "~~Quotes are doubled.~~") + command}, "a | git status", "Quotes are doubled. >"},
		"criterion hedged": {files{jobFile: criteria("Zero survives - done, except in headers", "Quotes are doubled.") + command},
			"a | git status", "Zero survives. > Zero survives - done, except in headers"},
		"command replaced": {files{jobFile: promise + proofs("git version")}, "a | git version | git status", "git status > git version"},
		"deleted":          {files{jobFile: deleted}, "a | git status", "git status > | Zero survives. > | Quotes are doubled. >"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, standingOnly, files{jobFile: proofs("'")}, files{jobFile: promise + command}, c.later)
			effective, result := p.resolve(Input{})
			equal(t, runs(effective), c.runs)
			equal(t, found(result), c.findings)
			if len(effective.Criteria) < 2 || !effective.Claims {
				t.Errorf("the frozen criteria no longer hold: %v", effective.Criteria)
			}
		})
	}
}

func TestAWaivedPromiseIsReleased(t *testing.T) {
	p := newProject(t, standingOnly, files{jobFile: criteria("A", "B") + proofs("git log", "git status")}, files{jobFile: criteria("A") + proofs("git log")})
	first, result := p.resolve(Input{})
	waivers := waiveAll(result)
	effective, result := p.resolve(Input{Waivers: waivers, Frozen: first.Frozen})
	equal(t, runs(effective), "a | git log")
	equal(t, len(effective.Criteria), 1)
	equal(t, verdictOf(result, waivers), gate.VerdictConditional)
}

func TestTheLedgerOutlastsARewrittenHistory(t *testing.T) {
	p := newProject(t, standingOnly, files{jobFile: proofs("cd web", "b", "c")})
	first, _ := p.resolve(Input{})
	p.Git("reset", "--quiet", "--hard", "main")
	p.commit(files{jobFile: proofs("cd web", "b")})
	effective, result := p.resolve(Input{Frozen: first.Frozen})
	equal(t, found(result), "cd web; c >")
	equal(t, runs(effective), "a | cd web; b | cd web; c")
}

func TestAMergedJobIsHistory(t *testing.T) {
	p := newProject(t, standingOnly, files{rootFile: done("a") + criteria("A") + proofs("b")})
	first, _ := p.resolve(Input{})
	p.Git("branch", "--force", "main")
	p.commit(files{rootFile: done("a") + criteria("B") + proofs("c")})
	next, result := p.resolve(Input{Frozen: first.Frozen})
	equal(t, runs(next)+found(result), "a | c")
	equal(t, next.Frozen[0].Criteria, []string{"B"})
}

func TestOnlyACommandThatNeverStartedMayBeCorrected(t *testing.T) {
	missing := gate.Receipt{Command: "pytset -q", Status: gate.StatusNotJudged, ExitCode: 127}
	failed := gate.Receipt{Command: "pytset -q", Status: gate.StatusFail, ExitCode: 1}
	p := newProject(t, standingOnly, files{jobFile: proofs("pytset -q")})
	first, _ := p.resolve(Input{})

	p.commit(files{jobFile: proofs("pytest -q")})
	corrected, result := p.resolve(Input{Frozen: RecordStarts(first.Frozen, []gate.Receipt{missing})})
	equal(t, runs(corrected)+found(result), "a | pytest -q")
	equal(t, corrected.Frozen[0].Commands, []contract.FrozenCommand{{Text: "pytest -q"}})

	_, result = p.resolve(Input{})
	equal(t, found(result), "")

	ranOnce := RecordStarts(RecordStarts(first.Frozen, []gate.Receipt{failed}), []gate.Receipt{missing})
	_, result = p.resolve(Input{Frozen: ranOnce})
	equal(t, found(result), "pytset -q > pytest -q")

	p.commit(files{jobFile: goal("No command.")})
	_, result = p.resolve(Input{})
	equal(t, found(result), "pytset -q >")
}

func TestDeletingAScriptDoesNotMakeItATypo(t *testing.T) {
	p := newProject(t, standingOnly, files{jobFile: proofs("./check.sh", "./tset.sh -v"), "check.sh": ""},
		files{jobFile: proofs("./easy.sh", "./test.sh -v"), "check.sh": deleted})
	_, result := p.resolve(Input{})
	equal(t, found(result), "./check.sh > ./easy.sh")
}

func TestTheStoredFormStillReads(t *testing.T) {
	var frozen []contract.Frozen
	stored, err := os.ReadFile("testdata/frozen.json")
	if err := errors.Join(err, json.Unmarshal(stored, &frozen)); err != nil {
		t.Fatal(err)
	}
	_, result := newProject(t, standingOnly, files{jobFile: proofs("pytest -q")}).resolve(Input{Frozen: frozen})
	equal(t, found(result), "cd web; npm test > | Zero survives. >")
}

func TestWhatCountsAsNotStarting(t *testing.T) {
	frozen := []contract.Frozen{{Commands: []contract.FrozenCommand{{Text: "make lint"}}}}
	for name, c := range map[string]struct {
		status gate.Status
		exit   int
		want   bool
	}{
		"missing under make": {gate.StatusNotJudged, 2, true},
		"not executable":     {gate.StatusFail, 126, true},
		"failed":             {gate.StatusFail, 2, false},
		"never tried":        {gate.StatusNotJudged, 0, false},
		"interrupted":        {gate.StatusNotJudged, 130, false},
	} {
		got := RecordStarts(frozen, []gate.Receipt{{Command: "make lint", Status: c.status, ExitCode: c.exit}})
		if got[0].Commands[0].CouldNotStart != c.want {
			t.Errorf("%s: could not start is %t", name, !c.want)
		}
	}
}
