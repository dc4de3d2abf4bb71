package suite

import (
	"math"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Place is a piece of a file.
type Place struct {
	Path string
	tree.Span
}

// Test is one test, subtest or table row.
type Test struct {
	// Name joins the titles of the groups, the test and its rows with " > ".
	Name string
	// Root is the Name of the outermost test, which a runner can select.
	Root string
	// Place is the test's definition, or the row's.
	Place
	// Row says that the test is one row of a table.
	Row bool

	// Skips are the reasons why the test may not run.
	Skips []Skip
	// Tags are the labels by which a build may pick the test or leave it out.
	Tags []Tag
	// Focus is the marker that keeps other tests from running, if any.
	Focus *Place
	// Exit is a return that always leaves the rest of the test unreached, if any.
	Exit *Place

	Mocks []Mock
	// Steps are the calls into code outside the tests, in order, those of hooks
	// and enclosing tests included.
	Steps  []Step
	Checks []Check
}

// Skip is one reason why a test may not run.
type Skip struct {
	// When is the condition, or nil for always.
	When *Value
	// Place has no line when the runner does not pick up the whole file.
	Place
}

// Tag is a tag, a category, a group or a mark of the project's own.
type Tag struct {
	Name string
	Place
}

// Same reports whether two tags have one name.
func (t Tag) Same(other Tag) bool { return t.Name == other.Name }

// Mock is a function that a test replaces, or with no Name, a whole module.
type Mock struct {
	Module, Name string
	Place
}

// Step is one call or write.
type Step struct {
	*Value
	// Effect says that the step is there for what it does, not for its result.
	Effect bool
	// Guarded says that it is taken only under a condition.
	Guarded bool
}

// Relation is what a check demands of its subject.
type Relation string

// The relations. A matcher with no known meaning is Other.
const (
	Equal     Relation = "=="
	Near      Relation = "near"
	Below     Relation = "<"
	Above     Relation = ">"
	Contains  Relation = "contains"
	Prefix    Relation = "prefix"
	Suffix    Relation = "suffix"
	Matches   Relation = "matches"
	Subset    Relation = "subset"
	Unordered Relation = "unordered"
	Is        Relation = "is"
	IsType    Relation = "isType"
	Empty     Relation = "empty"
	Truthy    Relation = "truthy"
	Raises    Relation = "raises"
	Snapshot  Relation = "snapshot"
	Either    Relation = "either"
	Other     Relation = "other"
)

// StartsOthers names the Op that a test asserts when it only starts a suite of
// other tests. Those say for themselves whether anything starts them.
const StartsOthers = "startsSuite"

// StrictMock names the Op around a mock that fails on any call it does not expect.
const StrictMock = "strictMock"

// Strictness is how exact an Equal, Below or Above is.
type Strictness int8

// The degrees. A Lax equality coerces, and a Lax bound includes its limit.
const (
	Lax Strictness = iota - 1
	Usual
	Strict
	// Deep is a library's only exact equality, which stands for Usual and for Strict.
	Deep
)

// Claim is one statement about one value.
type Claim struct {
	Subject    *Value
	Relation   Relation
	Negated    bool
	Strictness Strictness
	// Expected and Tolerance are nil where the relation has none.
	Expected, Tolerance *Value
	// Options are the claims of an Either, of which one must hold.
	Options []Claim
}

// Check is one assertion that a test reaches.
type Check struct {
	Claim
	// Place is the assertion, and Site the line of the test that leads to it. They
	// differ when it is in a helper.
	Place, Site Place
	// Guards are the conditions under which it is reached.
	Guards []Guard
	// Inert says why it cannot fail the test, or is "".
	Inert string
	// Incidental says that it is a side effect of how the test is written. It may
	// take the place of a check, and may go without being missed.
	Incidental bool
	// After is the number of the test's steps that come before it.
	After int
	// Seen is the number of those that come before its subject is read, or 0 if that is not known.
	Seen int
	// History is a hash of the effects among those steps.
	History uint64
	// Extents say how much input it is tried on, where that is known.
	Extents []Extent
}

// Guard is a condition on reaching a check.
type Guard struct {
	When *Value
	// Exit says that it comes from an earlier return, break or continue.
	Exit bool
	Place
}

// Runs reports whether the test can run at all.
func (t *Test) Runs() bool {
	for _, skip := range t.Skips {
		if skip.When == nil {
			return false
		}
	}
	return true
}

// Fingerprint is equal for tests that do and check the same, whatever their
// names, places and spelling.
func (t *Test) Fingerprint() uint64 {
	// Sums, because the order of independent lines does not matter.
	var steps, checks, marks uint64
	for _, step := range t.Steps {
		steps += step.Hash
	}
	for i := range t.Checks {
		checks += t.Checks[i].Key()
	}
	for _, skip := range t.Skips {
		marks += Mix(1, skip.When.hash())
	}
	for _, tag := range t.Tags {
		marks += HashText(tag.Name)
	}
	for _, mock := range t.Mocks {
		marks += Mix(HashText(mock.Module), HashText(mock.Name))
	}
	if t.Focus != nil {
		marks++
	}
	return Mix(Mix(steps, checks), marks)
}

// Key is equal for checks that make the same claim in the same circumstances.
func (c *Check) Key() uint64 {
	key := Mix(Mix(c.Hash(), c.History), HashText(c.Inert))
	if c.Seen > 0 && c.Seen < c.After {
		key++ // Its subject may have changed since it was read.
	}
	for _, extent := range c.Extents {
		key += Mix(HashText(extent.Name), math.Float64bits(extent.Size))
	}
	for _, guard := range c.Guards {
		key = Mix(key, guard.When.Hash)
	}
	return key
}

// Hash is equal for equal claims.
func (c Claim) Hash() uint64 {
	hash := Mix(HashText(string(c.Relation)), uint64(c.Strictness-Lax))
	if c.Negated {
		hash++
	}
	return Mix(Mix(Mix(hash, c.Subject.hash()), c.Expected.hash()), c.Tolerance.hash())
}

// String writes the claim in the neutral syntax.
func (c Claim) String() string {
	text := c.Subject.String()
	if c.Negated {
		text += " not"
	}
	text += " " + string(c.Relation)
	if c.Strictness != Usual {
		text += map[Strictness]string{Lax: "~", Strict: "!", Deep: "="}[c.Strictness]
	}
	if c.Expected != nil {
		text += " " + c.Expected.String()
	}
	if c.Tolerance != nil {
		text += " within " + c.Tolerance.String()
	}
	return text
}
