package freeze

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

const (
	rootFile = contract.FileName
	jobFile  = ".agents/artifacts/job/" + contract.FileName
	// deleted, as a file's content, removes the file.
	deleted = "\x00deleted"
)

type files = gittest.Files

var testRules = append(Rules(), gate.Rule{ID: "suppression", Default: gate.Block, Configurable: true})

func section(title, info string, lines []string) string {
	return "## " + title + "\n```" + info + "\n" + strings.Join(lines, "\n") + "\n```\n"
}

func proofs(lines ...string) string   { return section("Proof commands", "sh", lines) }
func done(lines ...string) string     { return section("Definition of Done", "sh", lines) }
func settings(lines ...string) string { return section("Settings", "yaml", lines) }
func criteria(lines ...string) string { return "## Criteria\n- " + strings.Join(lines, "\n- ") + "\n" }
func goal(text string) string         { return "## Goal\n" + text + "\n" }

// A project is a repository on a branch off main.
type project struct {
	*gittest.Repo
	t *testing.T
}

func newProject(t *testing.T, base files, commits ...files) project {
	p := project{gittest.New(t), t}
	p.commit(base)
	p.Git("checkout", "--quiet", "-b", "change")
	for _, commit := range commits {
		p.commit(commit)
	}
	return p
}

func (p project) commit(changes files) {
	written := files{}
	for name, content := range changes {
		if content == deleted {
			p.Git("rm", "--quiet", name)
		} else {
			written[name] = content
		}
	}
	p.Commit(written)
}

func (p project) try(in Input) (contract.Effective, gate.Result, error) {
	in.Change, in.Rules = p.Compare("main", "HEAD"), testRules
	return Resolve(p.t.Context(), in)
}

func (p project) resolve(in Input) (contract.Effective, gate.Result) {
	p.t.Helper()
	effective, result, err := p.try(in)
	if err != nil {
		p.t.Fatal(err)
	}
	return effective, result
}

// runs writes the commands in order, with | between shells and + before setup.
func runs(effective contract.Effective) string {
	var blocks []string
	for _, command := range effective.Settings.Setup {
		blocks = append(blocks, "+"+command)
	}
	for _, block := range effective.Blocks {
		var texts []string
		for _, command := range block.Commands {
			texts = append(texts, command.Text)
		}
		blocks = append(blocks, map[bool]string{true: "+"}[block.Setup]+strings.Join(texts, "; "))
	}
	return strings.Join(blocks, " | ")
}

func found(result gate.Result) string {
	var all []string
	for _, f := range result.Findings {
		before, after := f.Before, f.After
		if strings.HasSuffix(f.Subject, " contract") {
			before, after = f.Subject, ""
		}
		all = append(all, strings.TrimSpace(strings.ReplaceAll(before+" > "+after, "\n", "; ")))
	}
	return strings.Join(all, " | ")
}

func waiveAll(result gate.Result) []gate.Waiver {
	var waivers []gate.Waiver
	for _, finding := range result.Findings {
		waivers = append(waivers, gate.Waiver{Finding: finding.ID, By: "maintainer"})
	}
	return waivers
}

func verdictOf(result gate.Result, waivers []gate.Waiver) gate.Verdict {
	verdict, _ := gate.Decide([]gate.Result{result}, gate.Policy{Rules: testRules, Waivers: waivers})
	return verdict
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q lacks %q", got, want)
	}
}
