package tests

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// takeAbsorbing settles an entry with a new, larger equality that spells out all
// that the entry expected, in a test that makes the entry's call. How the parts
// of the two line up is not known, so each literal serves one entry.
func (b *books) takeAbsorbing(e *entry, from *pool) {
	if e.outcome != removed && e.outcome != looser || from.all == nil {
		return
	}
	for _, o := range from.all[:min(len(from.all), window)] {
		isNew := o.takenBy == nil || o.takenBy == e || !o.takenBy.check.Expected.Same(o.check.Expected)
		if isNew && isAggregate(o.check.Claim) && !looksAtLess(e.check.Claim, o.check.Claim) && e.canFail(o) == holds && b.makesCallOf(o, e) && o.spend(e) {
			e.outcome, e.heir = holds, o
			return
		}
	}
}

// looksAtLess reports whether an equality is on the same value as an old one, or on
// a part of it, so that its literals are no sign of having taken the old one in.
func looksAtLess(old, now suite.Claim) bool {
	isOverlaid := slices.ContainsFunc(now.Subject.Args, func(part *suite.Value) bool { return part.Is(tree.KindSpread) })
	return isOverlaid || restsOn(now.Subject, old.Subject.Same) || isZipped(now.Subject, old.Subject)
}

// isAggregate reports whether a claim is an equality of several values at once.
func isAggregate(c suite.Claim) bool {
	if throws(c) {
		return c.Expected.Is(tree.KindRecord)
	}
	if !is(c, suite.Equal) || isCircular(c) || distorts(c.Subject) || !c.Subject.Computed && !c.Expected.Computed && c.Subject.IsScalar() {
		return false
	}
	return !c.Expected.IsScalar() || c.Subject.IsOp("output")
}

// makesCallOf reports whether an offer's test gives the code all that an entry's did.
func (b *books) makesCallOf(o *offer, e *entry) bool {
	if len(o.test.Skips) > len(e.test.Skips) || len(o.test.Mocks) > len(e.test.Mocks) {
		return false
	}
	call := baseOf(e.check.Subject, isCall)
	has := b.usesOf(o.test)
	return b.hasInputsOf(o.test, e) && (call == nil || has.Names[headOf(call)]) && len(missing(literals(call), has.Literals)) == 0
}

// hasInputsOf reports whether a test uses every literal that led up to an entry.
func (b *books) hasInputsOf(test *suite.Test, e *entry) bool {
	has := b.usesOf(test)
	return !slices.ContainsFunc(stepsBefore(e.test, e.check, window), func(step suite.Step) bool {
		return step.Effect && len(missing(literals(step.Value), has.Literals)) > 0
	})
}

func (b *books) usesOf(test *suite.Test) *subject.Uses {
	if b.uses[test] == nil {
		b.uses[test] = subject.NewUses()
		for _, step := range test.Steps {
			b.uses[test].Add(step.Value)
		}
		for _, check := range test.Checks {
			b.uses[test].Add(check.Subject)
		}
	}
	return b.uses[test]
}

// spend takes what an entry expected out of what an offer has left.
func (o *offer) spend(e *entry) bool {
	if o.unspent == nil {
		o.unspent = spelledOut(o.check.Claim)
		if first := o.takenBy; first != nil && first.outcome == holds {
			o.take(wantsOf(first.check.Claim))
		}
	}
	wants := wantsOf(e.check.Claim)
	return len(wants) > 0 && o.take(wants)
}

func (o *offer) take(wants []string) bool {
	for i, want := range wants {
		if o.unspent[want] == 0 {
			for _, taken := range wants[:i] {
				o.unspent[taken]++
			}
			return false
		}
		o.unspent[want]--
	}
	return true
}

const lengthMark = "length "

// wantsOf lists the literals that another equality must have to say as much as a claim.
func wantsOf(c suite.Claim) (wants []string) {
	switch {
	case c.Relation == suite.Truthy:
		return []string{strconv.FormatBool(!c.Negated)}
	case is(c, suite.Empty), is(c, suite.Equal) && c.Expected.IsZero() && !c.Expected.IsScalar():
		return []string{lengthMark + "0"}
	case isText(c) && !c.Negated && c.Expected.IsScalar():
		return []string{c.Expected.Text}
	case !is(c, suite.Equal) || c.Expected.Computed:
		return nil
	case c.Subject.IsOp("len"):
		return []string{lengthMark + c.Expected.Text}
	}
	eachLeaf(c.Expected, func(leaf *suite.Value) { wants = append(wants, leafText(leaf)) })
	return wants
}

func leafText(leaf *suite.Value) string {
	if leaf.Is(tree.KindNil) {
		return "nil"
	}
	return leaf.Text
}

// spelledOut counts the literals, and the lengths of the lists, that an equality writes out.
func spelledOut(c suite.Claim) map[string]int {
	counts := map[string]int{}
	if c.Subject.IsOp("output") {
		for word := range strings.FieldsFuncSeq(c.Expected.Text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"<>[]{},:`, r) }) {
			counts[word]++
		}
		return counts
	}
	written := c.Expected
	if c.Subject.IsOp("new") {
		written = c.Subject // A matcher of the test's own, which may stand on either side.
	}
	var count func(v *suite.Value)
	count = func(v *suite.Value) {
		switch {
		case v.Is(tree.KindPair):
			count(v.Args[1])
		case v.IsOp("regex"):
			count(v.Args[0])
		case v.Is(tree.KindList), v.Is(tree.KindRecord), v.IsOp("new"), v.Is(tree.KindCall) && v == written && !takesInput(v.Args[0]):
			counts[lengthMark+strconv.Itoa(len(v.Args))]++
			for _, part := range v.Args[:min(len(v.Args), 8*window)] {
				count(part)
			}
		case !v.Computed:
			counts[leafText(v)]++
		}
	}
	count(written)
	return counts
}
