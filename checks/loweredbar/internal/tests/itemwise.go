package tests

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// takeItemwise settles an entry with checks that say the same of a list in
// another way: of the whole, or of its length and each item.
func (e *entry) takeItemwise(from *pool) {
	list := listIn(e.check.Subject)
	if list == nil {
		return
	}
	var said []suite.Check
	var heir *offer
	for _, o := range slices.Concat(free(from.bySubject, list.Hash), free(from.byOwner, list.Hash)) {
		if e.canFail(o) == holds && e.mayShare(o) && !o.check.Negated {
			heir = o
			for _, claim := range itemwise(o.check.Claim) {
				said = append(said, suite.Check{Claim: claim, History: o.check.History})
			}
		}
	}
	// A list has one item only until the next effect.
	singleAfter := map[uint64]bool{}
	for _, c := range said {
		if is(c.Claim, suite.Equal) && c.Subject.IsOp("len") && c.Subject.Arg(0).Same(list) && c.Expected.Same(suite.NewNumber(1)) {
			singleAfter[c.History] = true
		}
	}
	isSaid := func(old suite.Claim) bool {
		return slices.ContainsFunc(said, func(now suite.Check) bool {
			if singleAfter[now.History] {
				return saysAsMuch(ofOnlyItem(old, list), ofOnlyItem(now.Claim, list))
			}
			return saysAsMuch(old, now.Claim)
		})
	}
	if heir != nil && !slices.ContainsFunc(itemwise(e.check.Claim), func(old suite.Claim) bool { return !isSaid(old) }) {
		e.outcome, e.heir = holds, heir
	}
}

func saysAsMuch(old, now suite.Claim) bool {
	if old.Strictness == suite.Deep {
		old.Strictness = suite.Usual
	}
	return is(old, suite.Equal) && is(now, suite.Equal) && old.Subject.Same(now.Subject) && compareClaims(old, now) == holds
}

// listIn returns the list whose items, or whose record of calls, a subject is about.
func listIn(subject *suite.Value) *suite.Value {
	part := baseOf(subject, func(v *suite.Value) bool {
		return v.IsOp("calls") || v.IsOp("mapped") || v.Is(tree.KindIndex) && v.Args[1].Is(tree.KindNumber)
	})
	if part.IsOp("calls") {
		return part
	}
	return part.Arg(0)
}

// itemwise takes apart an equality with a list that is written out.
func itemwise(c suite.Claim) []suite.Claim {
	list, mapped := c.Subject, c.Subject.IsOp("mapped") && len(c.Subject.Args) == 2
	if !is(c, suite.Equal) || !c.Expected.Is(tree.KindList) || len(c.Expected.Args) > window || !mapped && !list.IsOp("calls") {
		return []suite.Claim{c}
	}
	if mapped {
		list = list.Args[0]
	}
	length := suite.NewNumber(float64(len(c.Expected.Args)))
	parts := []suite.Claim{{Subject: suite.NewValue(tree.KindOp, "len", list), Relation: suite.Equal, Expected: length}}
	for i, expected := range c.Expected.Args {
		item := itemAt(list, i)
		if mapped {
			item = replaced(c.Subject.Args[1], suite.NewValue(tree.KindOp, "each", list), item)
		}
		parts = append(parts, suite.Claim{Subject: item, Relation: suite.Equal, Expected: expected})
	}
	return parts
}

func itemAt(list *suite.Value, i int) *suite.Value {
	return suite.NewValue(tree.KindIndex, "", list, suite.NewNumber(float64(i)))
}

// ofOnlyItem rewords a claim about a list that has one item.
func ofOnlyItem(c suite.Claim, list *suite.Value) suite.Claim {
	if is(c, suite.Contains) && c.Subject.Same(list) || is(c, suite.Equal) && c.Subject.Same(itemAt(list, -1)) {
		c.Subject, c.Relation = itemAt(list, 0), suite.Equal
	}
	return c
}

func replaced(v, part, by *suite.Value) *suite.Value {
	if v.Same(part) {
		return by
	}
	if !v.Computed || len(v.Args) == 0 {
		return v
	}
	args := make([]*suite.Value, len(v.Args))
	for i, arg := range v.Args {
		args[i] = replaced(arg, part, by)
	}
	return suite.NewValue(v.Kind, v.Text, args...)
}
