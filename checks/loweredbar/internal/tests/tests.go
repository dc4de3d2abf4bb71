// Package tests compares the tests on the two sides of a change. It knows no
// language, and asks one question: is something that was checked no longer checked?
package tests

import (
	"context"
	"errors"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// Scanner reports tests that are skipped, deleted, weakened or unreadable.
var Scanner = scan.Scanner{Name: "tests", Rules: []gate.Rule{skippedRule, deletedRule, weakenedRule, unreadableRule}, Scan: run}

// comparison is the state of one scan.
type comparison struct {
	ctx   context.Context
	input *scan.Input
	delta *delta.Delta
	// homes maps each path of the base to the file's path at the head.
	homes map[string]string
	// changed holds the paths that the change touches.
	changed map[string]bool

	// steps holds the hashes of the calls that changed tests make, once needed.
	steps map[uint64]bool
	// newCallers maps the hash of each call to a test that did not make it before, once needed.
	newCallers map[uint64]*suite.Test
	// testLines holds the lines of the changed test files, once needed.
	testLines map[string]bool

	searches int
	// excluders holds, for each tag asked about, the file that leaves it out.
	excluders map[string]string

	findings []gate.Finding
	reported map[reportKey]bool
	texts    map[textKey][]byte
	err      error
}

func run(ctx context.Context, in *scan.Input) ([]gate.Finding, error) {
	if len(in.Files) == 0 {
		return nil, nil
	}
	changed, err := delta.Read(ctx, in.Change, delta.Options{Files: in.Files, LeavesAlone: in.LeavesAlone, DropGrown: true})
	if err != nil {
		return nil, err
	}
	c := &comparison{
		ctx: ctx, input: in, delta: changed,
		homes: map[string]string{}, changed: map[string]bool{}, reported: map[reportKey]bool{}, texts: map[textKey][]byte{},
		excluders: map[string]string{},
	}
	for _, file := range changed.Files {
		c.homes[file.Old.Path], c.changed[file.Old.Path] = file.Path(), file.Old != file.New
		c.changed[file.New.Path] = file.Old != file.New
	}
	c.compareFiles()
	accounts := settle(changed, c.homes)
	if c.followRenames(accounts) {
		accounts = settle(changed, c.homes)
	}
	for _, account := range accounts {
		if ctx.Err() == nil && !c.wentWithItsRuntime(account) {
			c.judge(account)
		}
	}
	for _, edit := range changed.Edits {
		c.judgeMarkers(edit)
	}
	return c.findings, errors.Join(c.err, ctx.Err())
}

// note keeps the first failure to read the repository.
func (c *comparison) note(err error) {
	if c.err == nil {
		c.err = err
	}
}

// ask puts a question about the code under test. When that cannot be read the
// answer is yes, and the check is not judged.
func (c *comparison) ask(question func(*subject.Change) (bool, error)) bool {
	change, err := c.delta.Subject()
	answer := true
	if err == nil {
		answer, err = question(change)
	}
	c.note(err)
	return answer || err != nil
}

func (c *comparison) removes(uses *subject.Uses) bool {
	return c.ask(func(s *subject.Change) (bool, error) { return s.Removes(c.ctx, uses) })
}

func (c *comparison) introduces(uses *subject.Uses) bool {
	return c.ask(func(s *subject.Change) (bool, error) { return s.Introduces(uses), nil })
}

// mayAffect reports whether the change to the code can alter what a test sees.
func (c *comparison) mayAffect(tests ...*suite.Test) bool {
	uses := usesOf(tests...)
	return c.ask(func(s *subject.Change) (bool, error) { return s.MayAffect(c.ctx, uses) })
}

// alters reports whether code that a test may reach was rewritten, and not only added to.
func (c *comparison) alters(test *suite.Test) bool {
	return c.ask(func(s *subject.Change) (bool, error) { return s.Rewrites(), nil }) && c.mayAffect(test)
}

func usesOf(tests ...*suite.Test) *subject.Uses {
	uses := subject.NewUses()
	for _, test := range tests {
		if test == nil {
			continue
		}
		uses.Title += " " + test.Name
		for _, step := range test.Steps {
			uses.Add(step.Value)
		}
		for _, check := range test.Checks {
			uses.Add(check.Subject)
			uses.Add(check.Expected)
		}
	}
	return uses
}
