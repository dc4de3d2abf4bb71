package golang

import (
	"go/ast"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// checkers are what quicktest, gocheck and GoConvey (after "Should") take between
// a subject and what is expected of it.
var checkers = tree.Words{
	"Equals DeepEquals CmpEquals JSONEquals Equal Resemble EqualJSON PointTo": "a == b",

	"IsNil BeNil ErrorIsNil": "a == nil", "IsNotNil NotNil BeError": "a != nil", "IsTrue BeTrue": "a", "IsFalse BeFalse": "!a",
	"HasLen HaveLength": "len(a) == b", "BeEmpty BeZeroValue BeBlank": "empty(a)", "ContentEquals SameContents": "unordered(a, b)",
	"Contains Contain ContainSubstring ContainKey StringContains SliceContains": "contains(a, b)", "BeIn": "contains(rest, a)",
	"StartWith": "prefix(a, b)", "EndWith": "suffix(a, b)", "Matches": "matches(a, b)",
	"ErrorIs Wrap": "is(a, b)", "ErrorAs FitsTypeOf HaveSameTypeAs Implements Implement": "isType(a, b)",
	"ErrorMatches": "a != nil && matches(message(a), b)", "Panic Panics": "raises(a)", "PanicWith PanicMatches": "raises(a, nil, b)",
	"BeGreaterThan": "a > b", "BeGreaterThanOrEqualTo": "a >= b", "BeLessThan": "a < b", "BeLessThanOrEqualTo": "a <= b",
	"BeBetween": "a > b && a < c", "AlmostEqual": "near(a, b, c)", "Satisfies": "b(a)",
}.Spread()

// renamed gives testify's names for the assertions of shoenig/test.
var renamed = map[string]string{
	"Eq": "Equal", "EqOp": "Equal", "EqJSON": "Equal", "MapEq": "Equal", "NotEq": "NotEqual", "NotEqOp": "NotEqual", "EqError": "EqualError",
	"StrContains": "Contains", "SliceContains": "Contains", "MapContainsKey": "Contains", "SliceEmpty": "Empty", "MapEmpty": "Empty",
	"SliceNotEmpty": "NotEmpty", "MapNotEmpty": "NotEmpty", "NonZero": "NotZero",
}

// reversed are those of its assertions that take the subject last.
var reversed = tree.Words{
	"Len SliceLen MapLen": "len(b) == a", "Greater": "b > a", "GreaterEq": "b >= a", "Less": "b < a", "LessEq": "b <= a",
	"StrHasPrefix": "prefix(b, a)", "StrHasSuffix": "suffix(b, a)",
}.Spread()

func (l *lowerer) uses(library string) bool {
	for _, module := range l.syntax.Imports {
		if strings.Contains(module.Path.Value, library) {
			return true
		}
	}
	return false
}

// otherLibraryCall lowers the calls of quicktest, gocheck, GoConvey and shoenig/test.
func (l *lowerer) otherLibraryCall(e *ast.CallExpr, args []*tree.Node) *tree.Node {
	switch name := typeName(e.Fun); {
	case len(args) < 2:
	case l.calleeIn(e.Fun, "shoenig/test") != "":
		if condition := reversed.Expand(name, args[1:]...); condition != nil {
			return tree.Assert(condition)
		}
		if other, differs := renamed[name]; differs {
			name = other
		}
		return assertion(name, args[1:])
	case name == "So" && l.uses("goconvey"):
		return checked(args[0], args[1], args[2:])
	case name == "SkipSo" && l.uses("goconvey"):
		return tree.Nil()
	case strings.HasSuffix(name, "Convey") && l.uses("goconvey"):
		markers := map[string]*tree.Node{"SkipConvey": tree.Skip(), "FocusConvey": tree.Focus()}
		return tree.Test(args[0], append([]*tree.Node{markers[name].At(l.span(e.Fun))}, called(args[len(args)-1:])...)...)
	case (name == "Assert" || name == "Check") && (l.uses("quicktest") || l.uses("check.v1")):
		if l.testers[args[0].Dotted()] {
			args = args[1:]
		}
		if len(args) > 1 {
			return checked(args[0], args[1], args[2:])
		}
		// With type parameters, quicktest hands the subject to the checker.
		if checker := args[0]; checker.Is(tree.KindCall) && len(checker.Kids) > 1 {
			return checked(checker.Kid(1), checker.Kid(0), checker.Kids[2:])
		}
	}
	return nil
}

func checked(subject, checker *tree.Node, args []*tree.Node) *tree.Node {
	negated := false
	for checker.Is(tree.KindCall) && checker.Kid(0).Text == "Not" && len(checker.Kids) == 2 {
		checker, negated = checker.Kid(1), !negated
	}
	if checker.Is(tree.KindCall) {
		checker = checker.Kid(0)
	}
	name, isNegative := strings.CutPrefix(checker.Text, "ShouldNot")
	operands := append([]*tree.Node{subject}, args...)
	condition := checkers.Expand(strings.TrimPrefix(name, "Should"), operands...)
	if condition == nil {
		condition = tree.Op(name, operands...)
	}
	if negated != isNegative {
		condition = tree.Not(condition)
	}
	return tree.Assert(condition)
}
