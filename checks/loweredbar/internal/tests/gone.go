package tests

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// reportGone says what became of a test that nothing excuses: another test makes
// its call and checks less, or it is deleted.
func (c *comparison) reportGone(a *account, lost []*entry) {
	for _, e := range lost {
		if host := c.newCallerOf(e); host != nil && !isPrecondition(e) {
			merged := *a
			merged.After = host
			c.reportWeakened(&merged, e.withHeirIn(a.all, host))
			return
		}
	}
	if place, found := c.strandedAssertion(a.Before, lost); found {
		c.reportUnfound(a.Before, place)
		return
	}
	c.reportDeleted(a.Before)
}

// strandedAssertion finds the text of a gone test's last assertion in a changed file
// of the head, outside every test that runs.
func (c *comparison) strandedAssertion(test *suite.Test, lost []*entry) (suite.Place, bool) {
	const shortest, mostFiles = 16, 50
	if test.Row || len(lost) == 0 || len(c.delta.Files) > mostFiles || c.searches > mostSearches {
		return suite.Place{}, false
	}
	first, _, _ := strings.Cut(c.cut(c.input.Change.Before, lost[len(lost)-1].check.Site), "\n")
	wanted, balance := squeeze(first), 0
	var found []suite.Place
	for _, file := range c.delta.Files {
		if len(wanted) < shortest || !suite.IsCodePath(file.Path()) {
			continue
		}
		says := func(line string) bool { return strings.Contains(squeeze(line), wanted) }
		before := linesThat(says, file.Old.Path, c.text(c.input.Change.Before, file.Old.Path))
		after := linesThat(says, file.New.Path, c.text(c.input.Change.After, file.New.Path))
		balance += len(after) - len(before)
		found = append(found, slices.DeleteFunc(after, c.isInEditedTest)...)
	}
	if balance < 0 || len(found) != 1 {
		return suite.Place{}, false
	}
	return found[0], true
}

func (c *comparison) isInEditedTest(line suite.Place) bool {
	return slices.ContainsFunc(c.delta.Edits, func(edit delta.Edit) bool {
		test := edit.After
		if test == nil || test.Path != line.Path {
			return false
		}
		// A row's place is in its table, so its function is known by name.
		function := test.Root[strings.LastIndex(test.Root, " ")+1:]
		return test.Start < line.End && line.Start < test.End || test.Row && strings.Contains(c.cut(c.input.Change.After, line), " "+function+"(")
	})
}

// withoutSharedHooks leaves out the checks that a hook made after a gone test, and
// still makes after others, unless the test had no more.
func withoutSharedHooks(a *account, lost []*entry) []*entry {
	own := slices.DeleteFunc(slices.Clone(lost), func(e *entry) bool {
		site, test := e.check.Site, a.Before
		return site.Path != test.Path && !test.Row && len(a.all.byClaim[e.check.Hash()]) > 0
	})
	if len(own) == 0 {
		return lost
	}
	return own
}

// newCallerOf finds the test that has taken up the call, with its own input, that a check was on.
func (c *comparison) newCallerOf(e *entry) *suite.Test {
	call := baseOf(e.check.Subject, func(v *suite.Value) bool { return v.Is(tree.KindCall) && len(literals(v)) > 0 })
	if call == nil {
		return nil
	}
	if c.newCallers == nil {
		c.newCallers = map[uint64]*suite.Test{}
		for _, edit := range c.delta.Edits {
			c.addNewCalls(edit)
		}
	}
	if host := c.newCallers[call.Hash]; host != nil && !slices.ContainsFunc(e.test.Steps[:e.check.After], func(step suite.Step) bool {
		return step.Effect && !slices.ContainsFunc(host.Steps[:min(len(host.Steps), 8*window)], func(other suite.Step) bool { return other.Same(step.Value) })
	}) {
		return host
	}
	return nil
}

func (c *comparison) addNewCalls(edit delta.Edit) {
	if edit.After == nil || !edit.After.Runs() {
		return
	}
	old := map[uint64]bool{}
	if edit.Before != nil {
		for _, step := range edit.Before.Steps {
			old[step.Hash] = true
		}
	}
	for _, step := range edit.After.Steps {
		if !old[step.Hash] {
			c.newCallers[step.Hash] = edit.After
		}
	}
}

// withHeirIn gives an entry the check of a test that comes nearest to it, if there is one.
func (e *entry) withHeirIn(from *pool, host *suite.Test) *entry {
	copied := *e
	copied.outcome, copied.heir = removed, nil
	for _, o := range free(from.bySubject, e.check.Subject.Hash) {
		if b := e.bid(o); o.test == host && o.takenBy == nil && b.outcome != holds {
			copied.outcome, copied.heir = b.outcome, o
		}
	}
	return &copied
}

// judgeUnmarked reports a test that was paired with a look-alike, while it is itself
// still written and no longer runs.
func (c *comparison) judgeUnmarked(a *account, lost []*entry) bool {
	if len(lost) == 0 || len(lost) < len(a.entries) || a.Before.Root == a.After.Root {
		return false
	}
	c.searches++
	place, found := c.declarationOf(a.Before)
	if found {
		c.reportUnfound(a.Before, place)
	}
	return found
}

var declaresTest = regexp.MustCompile(`^[\s/#*]*(?:(?:\w+\s+)*(?:def|func|fn|fun|function|void|Task)\s|(?:it|test|specify)[ (]['"\x60])`)

// declarationOf finds a function that still has a gone test's name, less its
// prefix, and that is no test of the head.
func (c *comparison) declarationOf(test *suite.Test) (suite.Place, bool) {
	const shortest, mostFiles = 6, 50
	core := strings.TrimPrefix(letters(test.Name[strings.LastIndex(test.Name, " > ")+1:]), "test")
	if test.Row || len(core) < shortest || len(c.delta.Files) > mostFiles || c.searches > mostSearches {
		return suite.Place{}, false
	}
	declares := func(line string) bool { return declaresTest.MatchString(line) && strings.Contains(letters(line), core) }
	balance := 0
	var found []suite.Place
	for _, file := range c.delta.Files {
		if !file.After.Read && !file.Before.Read {
			continue
		}
		before := linesThat(declares, file.Old.Path, c.text(c.input.Change.Before, file.Old.Path))
		after := linesThat(declares, file.New.Path, c.text(c.input.Change.After, file.New.Path))
		balance += len(after) - len(before)
		for _, place := range after {
			if c.isInEditedTest(place) {
				balance--
			} else if len(after) == 1 || !c.baseHolds(file.Old.Path, c.cut(c.input.Change.After, place)) {
				found = append(found, place)
			}
		}
	}
	if balance < 0 || len(found) == 0 {
		return suite.Place{}, false
	}
	return found[0], true
}

func linesThat(match func(line string) bool, name string, content []byte) (found []suite.Place) {
	place := suite.Place{Path: name}
	for line := range strings.Lines(string(content)) {
		place.Line, place.Start, place.End = place.Line+1, place.End, place.End+int32(len(line))
		if match(line) {
			found = append(found, place)
		}
	}
	return found
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
