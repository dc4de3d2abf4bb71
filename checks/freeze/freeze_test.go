package freeze

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate"
)

func TestStandingAgainstJob(t *testing.T) {
	ab := proofs("a", "b")
	for name, c := range map[string]struct {
		base string
		head files
		// runs holds until the findings are waived, and waived after.
		runs, findings, waived string
	}{
		"no job contract":              {base: done("a") + proofs("b", "a"), head: files{"x": ""}, runs: "a | b"},
		"folder job adds":              {base: done("a") + proofs("old"), head: files{jobFile: proofs("a", "c")}, runs: "a | c"},
		"folder job omits proofs":      {base: done("a") + proofs("b"), head: files{jobFile: goal("g")}, runs: "a | b"},
		"two folder jobs":              {base: ab, head: files{jobFile: proofs("c"), "z/" + rootFile: proofs("c", "d")}, runs: "a; b | c | d"},
		"samples are no jobs":          {base: ab + settings("ignore: [docs]"), head: files{"testdata/" + rootFile: "\x00\x00", "docs/" + rootFile: proofs("c")}, runs: "a; b"},
		"root adds and reorders":       {base: ab, head: files{rootFile: proofs("b", "c", "a")}, runs: "a; b | c"},
		"layout only":                  {base: proofs("a 'x' -b|c"), head: files{rootFile: proofs("set -euo pipefail", "$ a 'x' \\", "  -b | c # why")}, runs: "a 'x' -b|c"},
		"next job's own proofs":        {base: done("a") + proofs("old"), head: files{rootFile: done("a") + proofs("new")}, runs: "a | new"},
		"step between new ones":        {base: proofs("build"), head: files{jobFile: proofs("clean", "build", "check")}, runs: "build | clean; build; check"},
		"step after a server":          {base: proofs("wait"), head: files{jobFile: proofs("serve &", "wait", "check")}, runs: "wait | serve &; wait; check"},
		"same command elsewhere":       {base: ab, head: files{jobFile: proofs("cd web", "a")}, runs: "a; b | cd web; a"},
		"guard before a command":       {base: ab, head: files{rootFile: proofs("c || exit 1", "(cd x && d)", "a", "b")}, runs: "a; b | c || exit 1; (cd x && d)"},
		"dropped":                      {ab, files{rootFile: proofs("b")}, "a; b", "a >", "b"},
		"replaced":                     {proofs("go vet", "go test ./..."), files{rootFile: proofs("lint", "go vet", "go test ./a")}, "go vet; go test ./... | lint; go vet; go test ./a", "go test ./... > go test ./a", "go vet | lint; go vet; go test ./a"},
		"moved to a folder job":        {ab, files{rootFile: proofs("a"), jobFile: proofs("b")}, "a; b", "b >", "a | b"},
		"moved out of Done":            {done("a", "b"), files{rootFile: done("a") + proofs("b")}, "a; b", "b >", "a | b"},
		"Done added over the proofs":   {ab, files{rootFile: done("a") + ab}, "a; b", "b >", "a | b"},
		"cd before":                    {proofs("a"), files{rootFile: proofs("cd empty", "a")}, "a | cd empty; a", "a > cd empty; a", "cd empty; a"},
		"export dropped":               {proofs("export CI=1", "a"), files{rootFile: proofs("a")}, "export CI=1; a | a", "export CI=1; a > a", "a"},
		"function in its place":        {proofs("a"), files{rootFile: proofs("a() { :; }", "a")}, "a | a() { :; }; a", "a > a() { :; }; a", "a() { :; }; a"},
		"exit before":                  {proofs("a"), files{rootFile: proofs(`c && "exit" 0`, "a")}, `a | c && "exit" 0; a`, `a > c && "exit" 0; a`, `c && "exit" 0; a`},
		"sent to the background":       {ab, files{rootFile: proofs("a", "b &")}, "a; b", "b >", "a"},
		"root deleted":                 {ab, files{rootFile: deleted}, "a; b", "deleted contract >", "a; b"},
		"root broken":                  {ab, files{rootFile: ab + settings("nope: 1")}, "a; b", "broken contract >", "a; b"},
		"root names a fixed rule":      {ab, files{rootFile: ab + settings("rules: {contract-weakened: off}")}, "a; b", "broken contract >", "a; b"},
		"standing contract is mended":  {proofs("a '"), files{rootFile: proofs("a")}, "a", "mended contract >", "a"},
		"added setup runs after":       {base: ab + settings("setup: [s]"), head: files{rootFile: proofs("a", "b", "c") + settings("setup: [t, s]")}, runs: "+s | a; b | +t | c"},
		"folder setup runs after":      {base: ab + settings("setup: [s]"), head: files{jobFile: settings("setup: [t]")}, runs: "+s | a; b | +t"},
		"replaced setup":               {ab + settings("setup: [s, u]"), files{rootFile: ab + settings("setup: [t, u]")}, "+s | +u | a; b | +t", "s > t", "+t | +u | a; b"},
		"ignore added in a folder job": {ab, files{jobFile: settings("ignore: ['**']")}, "a; b", "> **", "a; b"},
		"web target removed":           {ab + settings("web: {static: dist}"), files{rootFile: ab}, "a; b", "{static: dist} > {}", "a; b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, files{rootFile: c.base}, c.head)
			effective, result := p.resolve(Input{})
			equal(t, runs(effective), c.runs)
			equal(t, found(result), c.findings)
			if c.findings == "" {
				equal(t, verdictOf(result, nil), gate.VerdictPass)
				return
			}
			equal(t, verdictOf(result, nil), gate.VerdictFail)
			waivers := waiveAll(result)
			effective, result = p.resolve(Input{Waivers: waivers})
			equal(t, runs(effective), c.waived)
			equal(t, verdictOf(result, waivers), gate.VerdictConditional)
		})
	}
}

func TestLoosenedSettingsHoldUntilWaived(t *testing.T) {
	p := newProject(t, files{rootFile: proofs("a")},
		files{rootFile: proofs("a") + settings("timeout: 1h", "rules: {suppression: off}", "github: {self_waivers: true}", "web: {static: dist}")})
	effective, result := p.resolve(Input{})
	equal(t, found(result), "block > off | false > true")
	equal(t, result.Findings[0].Line, 8)
	equal(t, len(effective.Settings.Rules), 0)
	equal(t, effective.Settings.Timeout.Hours(), 1)
	equal(t, []string{effective.Settings.Web.Static, effective.Standing.Web.Static}, []string{"dist", ""})

	effective, _ = p.resolve(Input{Waivers: waiveAll(result)})
	equal(t, effective.Settings.Rules["suppression"], gate.Off)
	equal(t, effective.Settings.GitHub.SelfWaivers, false)
}

func TestAMaintainerCanLetAddedSetupRunFirst(t *testing.T) {
	p := newProject(t, files{rootFile: proofs("a")}, files{rootFile: proofs("a") + settings("setup: [s]")})
	_, result := p.resolve(Input{})
	waivers := []gate.Waiver{{Finding: regexp.MustCompile(`[0-9a-f]{16}`).FindString(strings.Join(result.Notes, " "))}}
	effective, result := p.resolve(Input{Waivers: waivers})
	equal(t, runs(effective), "+s | a")
	equal(t, verdictOf(result, waivers), gate.VerdictConditional)

	p.commit(files{rootFile: proofs("a") + settings("setup: [other]")})
	effective, _ = p.resolve(Input{Waivers: waivers})
	equal(t, runs(effective), "a | +other")
}

func TestOnlyAJobContractMakesClaims(t *testing.T) {
	root := goal("Old.") + criteria("Was.") + "## Bar\nRFC\n## Budget\n2\n" + proofs("a")
	p := newProject(t, files{rootFile: root, "old/" + rootFile: proofs("history")}, files{"x": ""})
	standing, _ := p.resolve(Input{})
	equal(t, standing.Claims, false)

	p.commit(files{"old/" + rootFile: deleted, "archive/" + rootFile: proofs("history")})
	p.commit(files{jobFile: goal("New.") + criteria("Is."), rootFile: root + settings("timeout: 1m")})
	job, result := p.resolve(Input{})
	equal(t, fmt.Sprintln(job.Claims, job.Goal, job.Bar, job.MaxRounds, len(job.Criteria), runs(job), found(result)), "true New. RFC 2 1 a \n")
	if job.Digest == standing.Digest {
		t.Error("the digest ignores the job contracts")
	}
}

func TestWhatTheBaseBranchTightenedSinceIsNotTheChangesDoing(t *testing.T) {
	p := newProject(t, files{rootFile: proofs("a") + settings("ignore: [x]")}, files{rootFile: proofs("a", "mine") + settings("ignore: [x]")})
	p.Git("checkout", "--quiet", "main")
	p.commit(files{rootFile: proofs("a", "theirs") + settings("criteria: require")})
	p.Git("checkout", "--quiet", "change")
	effective, result := p.resolve(Input{})
	equal(t, found(result), "")
	equal(t, runs(effective), "a; theirs | mine")
	equal(t, fmt.Sprint(effective.Settings.Ignore, " ", effective.Settings.Criteria), "[] require")
}

func TestFirstAdoption(t *testing.T) {
	for _, name := range []string{rootFile, jobFile} {
		p := newProject(t, nil, files{name: proofs("a", "b")},
			files{name: proofs("a") + settings("setup: [s]", "ignore: [x]", "github: {self_waivers: true}")})
		effective, result := p.resolve(Input{})
		equal(t, runs(effective)+found(result), "+s | a")
		equal(t, effective.Settings.Ignore, []string{"x"})
		equal(t, effective.Settings.GitHub.SelfWaivers || effective.Standing.GitHub.SelfWaivers, false)
		equal(t, len(effective.Frozen), 0)
		contains(t, strings.Join(result.Notes, "\n"), "First adoption")
	}
}

func TestWhatCannotBeJudged(t *testing.T) {
	for want, c := range map[string][2]files{
		"no contract at GAUNTLET_JOB_CONTRACT.md; run `gauntlet init`": {nil, {"x": ""}},
		"no proof command":                 {{rootFile: goal("g")}, {jobFile: goal("h")}},
		"base branch is broken":            {{rootFile: proofs("'")}, {"x": ""}},
		rootFile + ":3: this proof":        {nil, {rootFile: proofs("'")}},
		jobFile + ":3: unknown rule":       {{rootFile: proofs("a")}, {jobFile: settings("rules: {suppressions: off}")}},
		jobFile + ": the file is larger t": {{rootFile: proofs("a")}, {jobFile: strings.Repeat("a", 1<<20+1)}},
	} {
		_, _, err := newProject(t, c[0], c[1]).try(Input{})
		contains(t, fmt.Sprint(err), want)
	}
}

func TestAProjectInAFolderWithAnotherContractName(t *testing.T) {
	p := newProject(t, files{"app/gate.md": proofs("a", "b"), "app/" + rootFile: proofs("default")},
		files{"app/gate.md": proofs("a"), "app/job/" + rootFile: proofs("c"), "application/" + rootFile: proofs("other")})
	effective, result := p.resolve(Input{Dir: "app", Path: "app/gate.md"})
	equal(t, runs(effective)+", "+found(result), "a; b | c, b >")
	effective, _ = p.resolve(Input{Dir: "app"})
	equal(t, runs(effective), "default | c")
}

func TestEditingALinkedContractIsEditingTheContract(t *testing.T) {
	p := newProject(t, files{"docs/c.md": proofs("a", "b")})
	if err := os.Symlink("docs/c.md", filepath.Join(p.Dir, rootFile)); err != nil {
		t.Fatal(err)
	}
	p.commit(nil)
	p.Git("branch", "--force", "main")
	p.commit(files{"docs/c.md": proofs("a")})
	_, result := p.resolve(Input{})
	equal(t, found(result), "b >")
	p.commit(files{"docs/c.md": deleted})
	_, result = p.resolve(Input{})
	equal(t, found(result), "broken contract >")
}

func TestStandingSettingsNeedNoContractAndIgnoreTheChange(t *testing.T) {
	loosened := files{rootFile: settings("ignore: ['**']")}
	for base, want := range map[string]string{"": "[] <nil>", settings("ignore: [x]"): "[x] <nil>", settings("nope: 1"): "base branch is broken"} {
		p := newProject(t, files{map[bool]string{true: "x", false: rootFile}[base == ""]: base}, loosened)
		got, err := StandingSettings(p.Compare("main", "HEAD"), "")
		contains(t, fmt.Sprint(got.Ignore, err), want)
	}
}

func TestTheRulesExampleFires(t *testing.T) {
	example := weakened.Example
	_, result := newProject(t, files{example.Path: example.Before}, files{example.Path: example.After}).resolve(Input{})
	equal(t, found(result), "go test ./... >")
}
