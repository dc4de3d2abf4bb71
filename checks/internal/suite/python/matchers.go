package python

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// matchers are those of assertpy, PyHamcrest and pytest-check.
var matchers = tree.Words{
	"is_equal_to equal_to equal": "a == b", "is_not_equal_to not_equal": "a != b", "is_none none": "a == nil", "is_not_none not_none": "a != nil",
	"is_true": "a", "is_false": "!a", "is_empty empty": "empty(a)", "is_not_empty": "!empty(a)", "is_length has_length": "len(a) == b",
	"is_greater_than greater_than greater": "a > b", "is_greater_than_or_equal_to greater_than_or_equal_to greater_equal": "a >= b",
	"is_less_than less_than less": "a < b", "is_less_than_or_equal_to less_than_or_equal_to less_equal": "a <= b",
	"contains contains_key contains_string has_item has_key": "contains(a, b)", "does_not_contain": "!contains(a, b)",
	"starts_with": "prefix(a, b)", "ends_with": "suffix(a, b)", "matches matches_regexp": "matches(a, b)", "has_entries": "subset(a, b)",
	"is_instance_of instance_of is_instance": "isType(a, b)", "is_close_to close_to": "near(a, b, c)",
}.Spread()

func matched(name string, operands []*tree.Node) *tree.Node {
	if condition := matchers.Expand(name, operands...); condition != nil {
		return condition
	}
	return tree.Op(name, operands...)
}

// matcherCall lowers an assertion of one of these libraries, or returns nil.
func (r *reader) matcherCall(callee string, args arguments, n *lower.Node) *tree.Node {
	switch {
	case strings.HasPrefix(callee, "pytest_check.") && matchers[lastPart(callee)] != "":
		return tree.Assert(matched(lastPart(callee), args.positional))
	case strings.HasPrefix(callee, "hamcrest.") && lastPart(callee) == "assert_that" && args.get(1).Is(tree.KindCall):
		return tree.Assert(hamcrest(args.get(0), args.get(1)))
	}
	subject := tree.Name("asserted value")
	var checks []*tree.Node
	for ; n.Is("call") && n.Kid(0).Is("attribute") && strings.HasPrefix(n.Text(), "assert_that("); n = n.Kid(0).Kid(0) {
		if name := n.Kid(0).Kid(1).Text(); name != "described_as" {
			checks = append([]*tree.Node{tree.Assert(matched(name, append([]*tree.Node{subject}, r.arguments(n).all()...))).At(n.Span)}, checks...)
		}
	}
	if len(checks) == 0 || r.dotted(n.Kid(0)) != "assertpy.assert_that" {
		return nil
	}
	return tree.Block(append([]*tree.Node{tree.Bind(subject, r.arguments(n).get(0))}, checks...)...)
}

func hamcrest(subject, matcher *tree.Node) *tree.Node {
	name := lastPart(matcher.Kid(0).Dotted())
	switch {
	case matcher.Is(tree.KindCall) && name == "is_":
		return hamcrest(subject, matcher.Kid(1))
	case matcher.Is(tree.KindCall) && (name == "is_not" || name == "not_"):
		return tree.Not(hamcrest(subject, matcher.Kid(1)))
	case matcher.Is(tree.KindCall):
		return matched(name, append([]*tree.Node{subject}, matcher.Kids[1:]...))
	}
	return tree.Op("==", subject, matcher)
}
