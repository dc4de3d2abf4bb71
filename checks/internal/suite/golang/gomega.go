package golang

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// gomegaMatchers are about a subject, a.
var gomegaMatchers = tree.Words{
	"Equal BeIdenticalTo BeEquivalentTo MatchJSON MatchYAML MatchXML": "a == b",

	"BeNil Succeed": "a == nil", "HaveOccurred": "a != nil", "BeTrue BeTrueBecause": "a", "BeFalse BeFalseBecause": "!a",
	"BeEmpty BeZero": "empty(a)", "HaveLen": "len(a) == b", "BeAssignableToTypeOf": "isType(a, b)",
	"ContainSubstring": "contains(a, b)", "HavePrefix": "prefix(a, b)", "HaveSuffix": "suffix(a, b)", "MatchRegexp": "matches(a, b)",
	"HaveKey": "contains(a, b)", "BeAnExistingFile BeARegularFile BeADirectory": "exists(a)",
	"Panic": "raises(a)", "PanicWith": "watch(a) == b", "Satisfy": "b(a)",
	"HaveHTTPStatus": "a.StatusCode == b",
}.Spread()

// gomegaCall lowers an assertion, or a matcher. A matcher is a function of its
// subject, so that it can be kept in a table or returned by a helper.
func (l *lowerer) gomegaCall(e *ast.CallExpr, args []*tree.Node) *tree.Node {
	if name := l.calleeIn(e.Fun, "onsi/gomega"); name != "" {
		subject := tree.Name("matched value")
		condition := l.matcher(name, subject, args)
		if condition == nil {
			return nil
		}
		matcher := tree.Func("", []*tree.Node{subject}, tree.Return(condition))
		l.matchers[matcher] = true
		return matcher
	}
	verb, ok := e.Fun.(*ast.SelectorExpr)
	if !ok || len(args) == 0 || !slices.Contains([]string{"To", "ToNot", "NotTo", "Should", "ShouldNot"}, verb.Sel.Name) {
		return nil
	}
	subject := l.expected(verb.X)
	if subject == nil {
		return nil
	}
	condition := tree.Call(args[0], subject)
	if strings.Contains(verb.Sel.Name, "Not") {
		condition = tree.Not(condition)
	}
	return tree.Assert(condition)
}

// expected returns the subject of Expect(x) and its like, or nil for any other expression.
func (l *lowerer) expected(e ast.Expr) *tree.Node {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return nil
	}
	name, offset := strings.CutSuffix(typeName(call.Fun), "WithOffset")
	args := call.Args
	if offset && len(args) > 0 {
		args = args[1:]
	}
	polls := name == "Eventually" || name == "Consistently"
	if polls && len(args) > 1 && strings.HasSuffix(strings.ToLower(typeName(args[0])), "ctx") {
		args = args[1:]
	}
	switch owner, isMethod := call.Fun.(*ast.SelectorExpr); {
	case len(args) > 0 && (name == "Expect" || name == "Ω"):
		return l.expr(args[0])
	case len(args) > 0 && polls:
		return tree.Op("provided", l.expr(args[0]))
	case !isMethod:
		return nil
	default:
		subject := l.expected(owner.X)
		if subject != nil && name == "Error" {
			return tree.Index(subject, tree.Number("1"))
		}
		return subject
	}
}

// meets is what a matcher demands of a subject. A plain value asks for equality.
func (l *lowerer) meets(subject, want *tree.Node) *tree.Node {
	if l.matchers[want] {
		return tree.Call(want, subject)
	}
	return tree.Op("==", subject, want)
}

func (l *lowerer) matcher(name string, subject *tree.Node, args []*tree.Node) *tree.Node {
	if known := gomegaMatchers.Expand(name, append([]*tree.Node{subject}, args...)...); known != nil || len(args) == 0 {
		return known
	}
	first, last := args[0], lower.Last(args)
	var parts []*tree.Node
	switch name {
	case "Not":
		return tree.Not(tree.Call(first, subject))
	case "And", "SatisfyAll", "Or", "SatisfyAny":
		for _, arg := range args {
			parts = append(parts, tree.Call(arg, subject))
		}
		if name == "Or" || name == "SatisfyAny" {
			return lower.Any(parts...)
		}
	case "BeComparableTo":
		return tree.Op("compared", append([]*tree.Node{subject}, args...)...)
	case "BeNumerically", "BeTemporally":
		return comparison(subject, args)
	case "MatchError":
		return l.matchesError(subject, first)
	case "WithTransform":
		return tree.Call(last, tree.Call(first, subject))
	case "HaveValue", "PointTo":
		return tree.Call(first, subject)
	case "HaveEach":
		return l.meets(tree.Op("each", subject), first)
	case "HaveKeyWithValue":
		return l.meets(tree.Index(subject, first), last)
	case "HaveField":
		return l.meets(fieldAt(subject, first.Text), last)
	case "MatchFields", "MatchAllFields", "MatchKeys", "MatchAllKeys":
		for _, field := range last.Kids {
			if field.Is(tree.KindPair) {
				parts = append(parts, tree.Call(field.Kid(1), tree.Index(subject, field.Kid(0))))
			}
		}
	default:
		return l.collectionMatcher(name, subject, args)
	}
	return lower.All(parts...)
}

func (l *lowerer) collectionMatcher(name string, subject *tree.Node, args []*tree.Node) *tree.Node {
	items := tree.List(args...)
	if len(args) == 1 && !args[0].Is(tree.KindString) && !args[0].Is(tree.KindNumber) && !args[0].Is(tree.KindRecord) && !args[0].Is(tree.KindSpread) && !l.matchers[args[0]] {
		items = args[0]
	}
	nested := slices.ContainsFunc(args, func(arg *tree.Node) bool { return l.matchers[arg] })
	var parts []*tree.Node
	switch {
	case !slices.Contains([]string{"ContainElement", "ContainElements", "ConsistOf", "HaveExactElements", "BeElementOf"}, name):
		return nil
	case name == "BeElementOf":
		return tree.Op("contains", items, subject)
	case name == "ContainElement" && !nested:
		return tree.Op("contains", subject, args[0])
	case !nested:
		return tree.Op(map[string]string{"ContainElements": "subset", "ConsistOf": "unordered", "HaveExactElements": "=="}[name], subject, items)
	case name == "ConsistOf", name == "HaveExactElements":
		parts = append(parts, tree.Op("==", tree.Op("len", subject), tree.Number(strconv.Itoa(len(args)))))
	}
	for i, arg := range args {
		if name == "HaveExactElements" {
			parts = append(parts, l.meets(tree.Index(subject, tree.Number(strconv.Itoa(i))), arg))
		} else {
			parts = append(parts, tree.Op("contains", subject, l.meets(tree.Op("each", subject), arg)))
		}
	}
	return lower.All(parts...)
}

func comparison(subject *tree.Node, args []*tree.Node) *tree.Node {
	switch {
	case len(args) == 1:
		return nil
	case len(args) == 3:
		return tree.Op("near", subject, args[1], args[2])
	case args[0].Text == "~":
		return tree.Op("near", subject, args[1], tree.Number("1e-8"))
	}
	return tree.Op(args[0].Text, subject, args[1])
}

func (l *lowerer) matchesError(subject, want *tree.Node) *tree.Node {
	if l.matchers[want] || want.Is(tree.KindString) {
		return lower.All(tree.Op("!=", subject, tree.Nil()), l.meets(tree.Op("message", subject), want))
	}
	return tree.Op("is", subject, want)
}

// fieldAt follows a path such as "Owner.Name()".
func fieldAt(subject *tree.Node, path string) *tree.Node {
	for step := range strings.SplitSeq(path, ".") {
		name, called := strings.CutSuffix(step, "()")
		if subject = tree.Member(subject, name); called {
			subject = tree.Call(subject)
		}
	}
	return subject
}
