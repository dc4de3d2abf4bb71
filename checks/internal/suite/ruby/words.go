package ruby

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// assertions are those of minitest and test-unit, after assert_ or refute_.
var assertions = tree.Words{
	"equal": "b == a", "same": "strict(b, a)", "nil": "a == nil", "empty": "empty(a)", "true": "a == true", "false": "a == false",
	"includes include": "contains(a, b)", "match": "matches(b, a)", "instance_of kind_of": "isType(b, a)",
	"in_delta in_epsilon": "near(b, a, c)", "respond_to": "respondsTo(a, b)", "path_exists": "exists(a)",
}.Spread()

var methods = tree.Words{
	"size/0 length/0 count/0": "len(a)", "empty?/0": "empty(a)", "any?/0": "!empty(a)", "nil?/0": "a == nil", "zero?/0": "a == 0",
	"positive?/0": "a > 0", "negative?/0": "a < 0", "abs/0": "abs(a)", "message/0": "message(a)", "to_s/0": "text(a)", "keys/0": "keys(a)",
	"eql?/1": "a == b", "equal?/1": "strict(a, b)", "is_a?/1 kind_of?/1 instance_of?/1": "isType(a, b)", "respond_to?/1": "respondsTo(a, b)",
	"include?/1 member?/1": "contains(a, b)", "key?/1 has_key?/1": "contains(keys(a), b)", "match?/1": "matches(a, b)",
	"start_with?/1": "prefix(a, b)", "end_with?/1": "suffix(a, b)", "between?/2": "a >= b && a <= c",
	"first/0": "a[0]", "first/1 take/1": "slice(a, 0, b)", "drop/1": "slice(a, b)", "last/1": "slice(a, -b)", "fetch/1": "a[b]", "freeze/0 to_a/0 to_h/0 to_hash/0": "a", "zip/1": "zip(a, b)",
}.Spread()

// quantifiers take a block.
var quantifiers = tree.Words{
	"all?/1": "all(mapped(a, b))", "none?/1": "!some(mapped(a, b))", "any?/1": "some(mapped(a, b))",
	"map/1": "mapped(a, b)", "select/1": "filtered(a, b)", "filter/1": "filtered(a, b)",
}

var (
	rspec = fluent.Style{Refine: refine, Words: fluent.Gists(tree.Words{
		"equal be": "strict(a, b)", "contain_exactly": "unordered(a, rest)", "match_array": "unordered(a, b)",
		"respond_to": "respondsTo(a, b)", "cover": "contains(a, b)", "be_blank": "empty(a)", "be_present": "!empty(a)",
	})}
	minitest = fluent.Style{Refine: refine, Reasons: true, Words: fluent.Gists(tree.Words{
		"must_be_within_delta must_be_within_epsilon": "near(a, b, c)", "must_respond_to": "respondsTo(a, b)",
	})}
)

// refine settles what Ruby's matchers leave to the type of their argument.
func refine(condition *tree.Node) *tree.Node {
	subject, want := condition.Kid(0), condition.Kid(1)
	switch name := condition.Text; {
	case name == "contains" && want.Is(tree.KindRecord):
		return tree.Op("subset", subject, want)
	case name == "matches" && (want.Is(tree.KindRecord) || want.Is(tree.KindList)):
		return tree.Op("==", subject, want)
	case name == "matches" && want.Is(tree.KindString):
		return tree.Op("contains", subject, want)
	case (name == "==" || name == "strict") && want.Is(tree.KindBool) && isPredicate(subject):
		// A predicate gives a boolean, so `be true` and be_valid say the same.
		if want.Text == "true" {
			return subject
		}
		return tree.Not(subject)
	}
	return condition
}

func isPredicate(n *tree.Node) bool {
	return n.Is(tree.KindCall) && n.Kid(0) != nil && strings.HasSuffix(n.Kid(0).Text, "?")
}
