package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// predicates are the operators that are a relation as they stand.
var predicates = []suite.Relation{
	suite.Contains, suite.Prefix, suite.Suffix, suite.Matches, suite.Subset, suite.Unordered,
	suite.Is, suite.IsType, suite.Empty, suite.Snapshot,
}

// isCondition reports whether a value is a boolean by its form.
func isCondition(v *value) bool {
	if v.Kind != tree.KindOp {
		return false
	}
	if v.Text == "&&" || v.Text == "||" {
		return !slices.ContainsFunc(v.Args, func(side *value) bool { return !isCondition(side) })
	}
	return opposites[v.Text] != "" || slices.Contains([]string{"!", "loose", "strict", "deep", "near", "raises", "blank"}, v.Text) ||
		slices.Contains(predicates, suite.Relation(v.Text))
}

// claims puts a condition in normal form, so that every library's way to say
// the same thing gives the same claims.
func (m *machine) claims(condition *value) []suite.Claim {
	if parts := restated(condition); parts != nil {
		var all []suite.Claim
		for _, part := range parts {
			all = append(all, m.claims(part)...)
		}
		return all
	}
	if condition.IsOp("raises") && condition.Args[2] != nilValue {
		return []suite.Claim{m.normalize(condition), m.messageClaim(op("message", op("error", condition.Args[0])), condition.Args[2])}
	}
	return []suite.Claim{m.normalize(condition)}
}

func (m *machine) normalize(v *value) suite.Claim {
	a, b := v.Arg(0), v.Arg(1)
	switch {
	case v.Kind == tree.KindList:
		return suite.Claim{Subject: v, Relation: suite.Empty, Negated: true}
	case v.Kind != tree.KindOp || a == nil:
	case v.Text == "!":
		return negate(m.normalize(a))
	case v.Text == "raises":
		return suite.Claim{Subject: a, Relation: suite.Raises, Expected: present(b)}
	case v.Text == "len":
		return suite.Claim{Subject: withoutView(a), Relation: suite.Empty, Negated: true}
	case v.Text == "empty" && (a.IsOp("diff") || a.IsOp("difference")):
		return m.equality(a, nilValue, suite.Usual)
	case v.Text == "empty", v.Text == "snapshot":
		return suite.Claim{Subject: a, Relation: suite.Relation(v.Text)}
	case v.Text == "blank":
		return suite.Claim{Subject: a, Relation: suite.Empty, Strictness: suite.Lax}
	case b == nil:
	case v.Text == "||":
		return m.either(v)
	case v.Text == "==":
		return m.equality(a, b, suite.Usual)
	case v.Text == "!=":
		return negate(m.equality(a, b, suite.Usual))
	case v.Text == "loose":
		return m.equality(a, b, suite.Lax)
	case v.Text == "strict":
		return m.equality(a, b, suite.Strict)
	case v.Text == "deep":
		return m.equality(a, b, suite.Deep)
	case v.Text == "near" && v.Arg(2).Is(tree.KindString):
		return m.equality(a, b, suite.Usual)
	case v.Text == "near":
		a, b = subjectFirst(a, b)
		return suite.Claim{Subject: a, Relation: suite.Near, Expected: b, Tolerance: present(v.Arg(2))}
	case opposites[v.Text] != "":
		return bound(v.Text, a, b)
	case v.Text == "matches":
		return pattern(a, b)
	case slices.Contains(predicates, suite.Relation(v.Text)):
		return m.predicate(suite.Relation(v.Text), a, b)
	}
	if v.Kind == tree.KindOp && a != nil && !isValueOp(v.Text) {
		return suite.Claim{Subject: v, Relation: suite.Other}
	}
	return suite.Claim{Subject: v, Relation: suite.Truthy}
}

// isValueOp tells the operators that the machine makes from unknown matchers.
func isValueOp(name string) bool {
	return slices.Contains([]string{"each", "either", "varying", "written", "argument", "error", "len", "if", "&&", "new",
		"message", "calls", "slice", "text", "mapped", "filtered", "keys", "values", "entries", "stub", "typeof", "other", "abs", "+", "-", "*", "/", "%"}, name)
}

func (m *machine) predicate(relation suite.Relation, a, b *value) suite.Claim {
	if relation == suite.Contains && a.Kind == tree.KindList && isConstant(a) && len(a.Args) > 0 {
		options := falseValue
		for _, item := range a.Args {
			options = or(options, op("==", b, item))
		}
		return m.normalize(options)
	}
	if relation == suite.Unordered || relation == suite.IsType && a.Kind == tree.KindRecord && b.Computed {
		a, b = subjectFirst(a, b)
	}
	if relation == suite.Is && (b == nilValue || b.Kind == tree.KindBool) {
		relation = suite.Equal
	}
	return suite.Claim{Subject: a, Relation: relation, Expected: b}
}

// withoutView returns the collection behind its keys, which are as many.
func withoutView(v *value) *value {
	if v.IsOp("keys") && len(v.Args) == 1 {
		return v.Args[0]
	}
	return v
}

func isTypeOf(v *value) bool {
	return v.Kind == tree.KindCall && len(v.Args) == 2 && (v.Args[0].Text == "TypeOf" || v.Args[0].Text == "type")
}

func present(v *value) *value {
	if v == nilValue {
		return nil
	}
	return v
}

func negate(claim suite.Claim) suite.Claim {
	claim.Negated = !claim.Negated
	return claim
}

func (m *machine) either(v *value) suite.Claim {
	claim := suite.Claim{Subject: v, Relation: suite.Either}
	for _, side := range v.Args {
		if option := m.normalize(side); option.Relation == suite.Either && !option.Negated {
			claim.Options = append(claim.Options, option.Options...)
		} else {
			claim.Options = append(claim.Options, option)
		}
	}
	return claim
}

// subjectFirst puts the side that looks more like an expected value second.
func subjectFirst(a, b *value) (subject, expected *value) {
	if fixedness(a) > fixedness(b) {
		return b, a
	}
	return a, b
}

func fixedness(v *value) int {
	switch {
	case v.IsScalar(), v.IsOp("approx"), v.IsOp("any"):
		return 4
	case v.Kind == tree.KindList || v.Kind == tree.KindRecord:
		if v.Shared && len(v.Args) == 0 {
			return -1 // Only other code has filled it.
		}
		if v.Shared {
			return 1
		}
		return 3
	case v.Kind == tree.KindName:
		return 2
	}
	return 0
}

func (m *machine) equality(a, b *value, strictness suite.Strictness) suite.Claim {
	a, b = subjectFirst(a, b)
	if claim, found := namedErrorType(a, b); found {
		return claim
	}
	switch {
	case b.IsOp("approx") && len(b.Args) > 0:
		return suite.Claim{Subject: a, Relation: suite.Near, Expected: b.Args[0], Tolerance: present(b.Arg(1))}
	case b.IsOp("any") && present(b.Arg(0)) != nil:
		return suite.Claim{Subject: a, Relation: suite.IsType, Expected: b.Args[0]}
	case b.IsOp("any"):
		return suite.Claim{Subject: a, Relation: suite.Equal, Expected: nilValue, Negated: true}
	case b.Kind == tree.KindBool && m.language.Typed:
		return suite.Claim{Subject: a, Relation: suite.Truthy, Negated: b.IsZero()}
	case a.IsOp("len") && len(a.Args) == 1 && b.IsZero():
		return suite.Claim{Subject: withoutView(a.Args[0]), Relation: suite.Empty}
	case a.IsOp("error") && b == nilValue:
		return suite.Claim{Subject: op("error", a.Args...), Relation: suite.Raises, Negated: true}
	case isTypeOf(a) && isTypeOf(b):
		return m.predicate(suite.IsType, a.Args[1], b.Args[1])
	case a.IsOp("difference") && b.IsZero():
		return m.normalize(a.Args[0])
	case a.IsOp("diff") && len(a.Args) == 2 && b.IsZero():
		return m.equality(a.Args[0], a.Args[1], strictness)
	}
	if unsorted := m.beforeSorting(a); unsorted != nil {
		return suite.Claim{Subject: unsorted, Relation: suite.Unordered, Expected: cmp.Or(m.beforeSorting(b), b)}
	}
	if strictness >= suite.Strict && b.IsScalar() {
		strictness = suite.Usual
	}
	return suite.Claim{Subject: a, Relation: suite.Equal, Expected: b, Strictness: strictness}
}

func bound(operator string, a, b *value) suite.Claim {
	below := operator[0] == '<'
	if fixedness(a) > fixedness(b) {
		a, b, below = b, a, !below
	}
	claim := suite.Claim{Subject: a, Relation: suite.Above, Expected: b}
	if len(operator) == 2 {
		claim.Strictness = suite.Lax
	}
	limit, isNumber := b.Number()
	switch difference := a.Arg(0); {
	case below && a.IsOp("abs") && difference.IsOp("-") && len(difference.Args) == 2:
		subject, expected := subjectFirst(difference.Args[0], difference.Args[1])
		return suite.Claim{Subject: subject, Relation: suite.Near, Expected: expected, Tolerance: b}
	case below:
		claim.Relation = suite.Below
	case a.IsOp("len") && len(a.Args) == 1 && isNumber && limit == float64(len(operator)-1):
		return suite.Claim{Subject: a.Args[0], Relation: suite.Empty, Negated: true}
	}
	return claim
}

func pattern(subject, expression *value) suite.Claim {
	if expression.IsOp("regex") && len(expression.Args) > 0 {
		expression = expression.Args[0]
	}
	if core := strings.TrimPrefix(expression.Text, ".*"); expression.Kind == tree.KindString && core != "" && core[0] != '?' {
		// A search starts and ends anywhere as it is.
		if before, open := strings.CutSuffix(core, ".*"); open && before != "" && !strings.HasSuffix(before, `\`) {
			core = before
		}
		expression = suite.NewValue(tree.KindString, core)
	}
	return suite.Claim{Subject: subject, Relation: suite.Matches, Expected: expression}
}

// beforeSorting returns what the test has sorted to get v, or nil. A sorted value
// says nothing of the order in which the code gave it.
func (m *machine) beforeSorting(v *value) *value {
	const lookBack = 8
	if sorted := sortedBy(v); sorted != nil {
		return sorted
	}
	steps := m.run.test.Steps
	for _, step := range steps[max(0, len(steps)-lookBack):] {
		if sorted := sortedBy(step.Value); sorted != nil && step.Effect && sorted.Same(v) {
			return sorted
		}
	}
	return nil
}

// sortedBy returns what a call of a standard library's sort is applied to, or nil.
func sortedBy(call *value) *value {
	if !call.Is(tree.KindCall) {
		return nil
	}
	switch callee := call.Args[0]; {
	case callee.Kind == tree.KindMember && slices.Contains([]string{"sort", "Sort", "sorted", "toSorted", "sort_unstable"}, callee.Text):
		if owner := callee.Args[0]; len(call.Args) == 1 && owner.Computed {
			return owner
		}
	case callee.Module == "sort", callee.Module == "slices" && strings.HasPrefix(callee.Text, "Sort"),
		callee.Module == "" && callee.Kind == tree.KindName && callee.Text == "sorted":
		if sorted := call.Arg(1); sorted != nil && sorted.Computed {
			return sorted
		}
	}
	return nil
}
