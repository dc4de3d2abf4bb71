package eval

import (
	"cmp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// noteUnpacked remembers that a test fails unless a result has a number of items.
func (m *machine) noteUnpacked(whole, count *value) {
	if m.run == nil || !whole.Computed || whole.Kind == tree.KindList {
		return
	}
	if m.timeline.unpacked == nil {
		m.timeline.unpacked = map[*value]*value{}
	}
	m.timeline.unpacked[whole] = count
}

// checkUnpacked adds that to the first check of one of the items.
func (m *machine) checkUnpacked(item suite.Check) {
	whole := item.Subject
	for whole.Is(tree.KindMember) || whole.Is(tree.KindIndex) {
		if whole = whole.Args[0]; m.timeline.unpacked[whole] != nil {
			item.Claim = suite.Claim{Subject: op("len", whole), Relation: suite.Equal, Expected: m.timeline.unpacked[whole]}
			item.Incidental = true
			m.run.test.Checks = append(m.run.test.Checks, item)
			delete(m.timeline.unpacked, whole)
		}
	}
}

// withErrorCaught takes apart a condition on what a helper returns from a handler,
// which is nil when nothing is thrown. It returns nil for any other condition.
func withErrorCaught(condition *value) *value {
	var caught *value
	for part := condition.Arg(0); part != nil && caught == nil; part = part.Arg(0) {
		if part.IsOp("if") && part.Arg(0).IsOp("raises") && part.Arg(2) == nilValue {
			caught = part
		}
	}
	isThere := condition.IsOp("!=") && condition.Arg(1) == nilValue
	if caught == nil || !isThere && (condition.Arg(1) == nilValue || !slices.Contains([]string{"==", "contains", "prefix", "suffix", "matches", "isType"}, condition.Text)) {
		return nil
	}
	if isThere && condition.Args[0] == caught {
		return caught.Args[0]
	}
	return and(caught.Args[0], withFirst(condition, caught, caught.Args[1]))
}

// withFirst replaces a value that is reached through first operands.
func withFirst(v, old, now *value) *value {
	if v == old {
		return now
	}
	first := withFirst(v.Args[0], old, now)
	if v.IsOp("text") && first.IsOp("error") {
		return op("message", first)
	}
	return suite.NewValue(v.Kind, v.Text, append([]*value{first}, v.Args[1:]...)...)
}

// withOutcomeKnown takes apart an equality with what a helper returns either from a
// handler or after it, where only one of the two can be equal. It returns nil for any other.
func withOutcomeKnown(condition *value) *value {
	outcome, want := condition.Arg(0), condition.Arg(1)
	if !condition.IsOp("==") && !condition.IsOp("is") || !outcome.IsOp("if") || len(outcome.Args) != 3 || !outcome.Args[0].IsOp("raises") || want == nil {
		return nil
	}
	threw, caught, result := outcome.Args[0], outcome.Args[1], outcome.Args[2]
	switch {
	case isTypeOf(caught) && namesError(want):
		return op("raises", threw.Args[0], want, nilValue)
	case caught.Same(want) && want != nilValue:
		return threw
	case mayEqual(caught, want) && !mayEqual(result, want):
		return and(threw, op("==", caught, want))
	case !mayEqual(caught, want):
		return op(condition.Text, result, want)
	}
	return nil
}

func mayEqual(v, want *value) bool {
	switch {
	case v.IsOp("message"):
		return want.Kind == tree.KindString || want.Computed
	case isTypeOf(v):
		return want.Kind == tree.KindName
	case v.Kind == tree.KindList && want.Kind == tree.KindList:
		return slices.EqualFunc(v.Args, want.Args, mayEqual)
	case (v.IsScalar() || v.Kind == tree.KindList) && (want.IsScalar() || want.Kind == tree.KindList):
		return v.Same(want)
	}
	return true
}

// overriddenFields takes apart a claim that a record equals itself with some fields
// written over. It returns nil for any other condition.
func overriddenFields(condition *value) (pairs []*value) {
	if !condition.IsOp("==") || len(condition.Args) != 2 {
		return nil
	}
	for i, whole := range condition.Args {
		var fields []*value
		switch merged := condition.Args[1-i]; {
		case merged.Kind == tree.KindRecord && merged.Arg(0).Is(tree.KindSpread) && merged.Args[0].Args[0] == whole:
			fields = merged.Args[1:]
		case merged.IsOp("|") && merged.Arg(0) == whole && merged.Arg(1).Is(tree.KindRecord):
			fields = merged.Args[1].Args
		}
		for _, field := range fields {
			if field.Kind != tree.KindPair || field.Args[0].Kind != tree.KindString {
				return nil
			}
			pairs = append(pairs, op("==", suite.NewValue(tree.KindMember, field.Args[0].Text, whole), field.Args[1]))
		}
	}
	return pairs
}

// asMembership turns a comparison of a result's set with a written one into a
// condition on each item. It returns nil for any other condition.
func asMembership(condition *value) *value {
	negated := condition.IsOp("!") && condition.Arg(0).IsOp("&")
	if negated {
		condition = condition.Args[0]
	}
	items, view := condition.Arg(0), condition.Arg(1)
	if condition.IsOp(">=") || negated && !items.Is(tree.KindList) {
		items, view = view, items
	}
	if !negated && !condition.IsOp("<=") && !condition.IsOp(">=") || !items.Is(tree.KindList) || !isKnown(items) || view == nil {
		return nil
	}
	whole := withoutView(view)
	if view.Kind == tree.KindCall && len(view.Args) == 2 && view.Args[0].Text == "set" {
		whole = withoutView(view.Args[1])
	}
	if whole == view {
		return nil
	}
	all := trueValue
	for _, item := range items.Args {
		has := op("contains", whole, item)
		if negated {
			has = not(has)
		}
		all = and(all, has)
	}
	return all
}

// restated lists the simpler conditions that an idiom stands for, or returns nil.
func restated(condition *value) []*value {
	plain := cmp.Or(withOutcomeKnown(condition), asMembership(condition), withErrorFields(condition))
	if plain == nil {
		return overriddenFields(condition)
	}
	return conjuncts(plain)
}

func conjuncts(condition *value) (all []*value) {
	parts := sideBySide(condition)
	if condition.IsOp("&&") {
		parts = condition.Args
	}
	for _, part := range parts {
		all = append(all, conjuncts(part)...)
	}
	if all == nil {
		return []*value{condition}
	}
	return all
}
