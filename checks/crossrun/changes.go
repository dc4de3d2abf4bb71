package crossrun

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun/internal/scratch"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// changes is the change, sorted into tests and code.
type changes struct {
	change *git.Change
	parts  map[string]scratch.Part
	// tests are the changed tests, fixtures, snapshots and runner settings.
	tests []string
	// sources are the first few files of code that changed beyond their comments.
	sources []string
	// scripts says that a pinned command now calls its runner differently.
	scripts bool
	// sameCode says that the revisions differ in their tests alone.
	sameCode bool

	// delta is set by readTests.
	delta *delta.Delta
	edits map[string][]delta.Edit
}

const sourcesNamed = 3

func readChanges(in Input, proofs []*pinned) (_ *changes, err error) {
	c := &changes{change: in.Change, sameCode: true}
	if c.parts, err = scratch.Parts(in.Change); err != nil {
		return nil, err
	}
	for _, p := range proofs {
		c.adoptScripts(p)
		c.scripts = c.scripts || (len(p.base) > 0 && !slices.EqualFunc(p.base, p.head, sameInvocation))
	}
	for _, name := range slices.Sorted(maps.Keys(c.parts)) {
		part := c.parts[name]
		c.sameCode = c.sameCode && (part == scratch.Tests || path.Base(name) == contract.FileName)
		if in.Settings.Ignores(name) {
			continue
		}
		if part != scratch.Code {
			c.tests = append(c.tests, name)
		}
		if part != scratch.Tests && suite.IsCodePath(name) && len(c.sources) < sourcesNamed {
			if err := c.compareSource(name); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func sameInvocation(a, b testrun.Invocation) bool { return a.String() == b.String() }

// adoptScripts counts a script that a proof runs as a test: one that is new, or
// is named like a test. Otherwise its mere absence would be the base's failure.
func (c *changes) adoptScripts(p *pinned) {
	for _, name := range p.scripts() {
		if _, changed := c.parts[name]; changed && (testWords.MatchString(path.Base(name)) || !(revision{c.change.Before}).Exists(name)) {
			c.parts[name] = scratch.Tests
		}
	}
}

func (c *changes) compareSource(name string) error {
	before, after, err := scratch.Versions(c.change, name)
	before, _ = scratch.Split(name, before)
	after, _ = scratch.Split(name, after)
	if !subject.SameCode(name, before, after) {
		c.sources = append(c.sources, name)
	}
	return err
}

// readTests pairs the tests of the two sides.
func (c *changes) readTests(ctx context.Context) (err error) {
	if c.delta, err = delta.Read(ctx, c.change, delta.Options{}); err != nil {
		return err
	}
	c.edits = map[string][]delta.Edit{}
	for _, edit := range c.delta.Edits {
		var files []string
		for _, test := range []*suite.Test{edit.Before, edit.After} {
			if test != nil && !slices.Contains(files, test.Path) {
				files, c.edits[test.Path] = append(files, test.Path), append(c.edits[test.Path], edit)
			}
		}
	}
	return nil
}

// renamed is the path that a file of the base has in the head.
func (c *changes) renamed(name string) string {
	for _, file := range c.change.Files {
		if file.Old.Path == name {
			return file.Path()
		}
	}
	return name
}

// model is what the readers made of a changed file, or nil.
func (c *changes) model(name string) *delta.File {
	for _, file := range c.delta.Files {
		if (file.Old.Path == name || file.New.Path == name) && (file.Before.Read || file.After.Read) {
			return file
		}
	}
	return nil
}
