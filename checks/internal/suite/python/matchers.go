package python

import (
	"slices"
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
		if composed := composedMatcher(subject, name, matcher.Kids[1:]); composed != nil {
			return composed
		}
		return matched(name, append([]*tree.Node{subject}, matcher.Kids[1:]...))
	}
	return tree.Op("==", subject, matcher)
}

// composedMatcher lowers a PyHamcrest matcher that is made of others, or returns nil.
func composedMatcher(subject *tree.Node, name string, args []*tree.Node) *tree.Node {
	var parts []*tree.Node
	joint := "&&"
	switch name {
	case "contains_exactly", "contains":
		return tree.Op("==", subject, tree.List(plainItems(args)...))
	case "contains_inanyorder":
		return tree.Op("unordered", subject, tree.List(plainItems(args)...))
	case "has_items":
		for _, item := range plainItems(args) {
			parts = append(parts, tree.Op("contains", subject, item))
		}
	case "any_of":
		joint = "||"
		fallthrough
	case "all_of":
		for _, arg := range args {
			parts = append(parts, hamcrest(subject, arg))
		}
	case "has_properties", "has_property", "has_entry":
		for _, field := range namedMatchers(args) {
			part := tree.Index(subject, field.Kid(0))
			if name != "has_entry" {
				part = tree.Member(subject, field.Kid(0).Text)
			}
			parts = append(parts, hamcrest(part, field.Kid(1)))
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return tree.Op(joint, parts...)
}

// plainItems takes the values out of equal_to.
func plainItems(matchers []*tree.Node) []*tree.Node {
	items := slices.Clone(matchers)
	for i, item := range items {
		if item.Is(tree.KindCall) && lastPart(item.Kid(0).Dotted()) == "equal_to" {
			items[i] = item.Kid(1)
		}
	}
	return items
}

// namedMatchers reads keywords, a dict, or names and matchers in turn, as pairs.
func namedMatchers(args []*tree.Node) (pairs []*tree.Node) {
	if len(args) == 1 && args[0].Is(tree.KindRecord) {
		args = args[0].Kids
	}
	for i := 0; i < len(args); i++ {
		switch {
		case args[i].Is(tree.KindPair):
			pairs = append(pairs, args[i])
		case args[i].Is(tree.KindString) && i+1 < len(args):
			pairs = append(pairs, tree.Field(args[i].Text, args[i+1]))
			i++
		default:
			return nil
		}
	}
	return pairs
}
