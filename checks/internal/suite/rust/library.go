package rust

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// methods are the standard library's. Wrapping, unwrapping and borrowing leave a value as it is.
var methods = tree.Words{
	"unwrap/0 expect/1 unwrap_err/0 expect_err/1 ok/0 err/0 clone/0 cloned/0 copied/0 into/0 to_string/0 to_owned/0 to_vec/0 collect/0": "a",
	"as_str/0 as_ref/0 as_slice/0 as_deref/0 as_bytes/0 iter/0 into_iter/0 into_owned/0":                                                "a",

	"unwrap_or/1 unwrap_or_default/0": "either(a, b)",

	"is_ok/0": "a[Err] == nil", "is_err/0": "a[Err] != nil", "is_some/0": "a != nil", "is_none/0": "a == nil",
	"is_ok_and/1 is_some_and/1 is_err_and/1": "b(a)",

	"len/0 count/0": "len(a)", "is_empty/0": "empty(a)", "abs/0": "abs(a)", "enumerate/0": "enumerate(a)", "zip/1": "zip(a, b)",
	"eq/1": "a == b", "ne/1": "a != b", "eq_ignore_ascii_case/1": "loose(a, b)",
	"contains/1": "contains(a, b)", "contains_key/1": "contains(keys(a), b)", "starts_with/1": "prefix(a, b)", "ends_with/1": "suffix(a, b)",
	"is_match/1": "matches(b, a)", "take/1": "slice(a, 0, b)", "skip/1": "slice(a, b)", "map/1": "mapped(a, b)", "filter/1": "filtered(a, b)",
	"all/1": "all(mapped(a, b))", "any/1": "some(mapped(a, b))",
}.Spread()

var functions = tree.Words{
	"Ok Some Err String.from Box.new Vec.from": "a", "String.new": `""`, "Regex.new": "regex(a)",
}.Spread()

var constants = tree.Words{"None": "nil", "f64.EPSILON": "2.2e-16", "f32.EPSILON": "1.2e-7", "f64.MAX": "1e308", "f64.INFINITY": "1e308"}

func (r *reader) step(c *fluent.Call) *tree.Node {
	switch name := c.Qualified(); {
	case !c.Called:
		return constants.Expand(name)
	case c.Owner != nil && r.extensions[c.Name]:
		return tree.Call(tree.Name(c.Name), append([]*tree.Node{c.Owner}, c.Args...)...)
	case c.Is("assert") && c.Owner != nil && len(c.Args) == 0 && len(c.Rest) > 0:
		return outcome(c)
	case name == "Vec.new":
		return tree.List()
	case name == "catch_unwind" && len(c.Args) == 1:
		if next := c.Rest; len(next) > 0 && next[0].Is("is_err") {
			c.Next()
			return tree.Op("raises", c.Args[0], nil, nil)
		}
		return tree.Op("outcome", fluent.Swallow(fluent.Body(c.Args[0])...))
	case name == "AssertUnwindSafe":
		return c.Arg(0)
	case name == "exit" && c.Arg(0).Is(tree.KindNumber) && c.Arg(0).Text == "0":
		return tree.Return(nil)
	case c.Is("for_each") && c.Owner != nil && len(c.Args) == 1:
		return fluent.Each(c.Owner, c.Args[0])
	case c.Is("unwrap_or_else") && fluent.Holds(c.Arg(0), tree.KindFail):
		return c.Owner
	case c.Is("map") && len(c.Rest) == 0 && fluent.Holds(c.Arg(0), tree.KindAssert):
		return tree.Inert("is in a map that may never run", tree.Call(c.Args[0], tree.Op("each", c.Owner)))
	case functions[name] != "" && (c.Owner == nil || name != c.Name):
		return functions.Expand(name, c.Args...)
	}
	return c.Method(methods)
}

// outcome lowers what assert_cmd says of a program's run.
func outcome(c *fluent.Call) *tree.Node {
	var checks []*tree.Node
	for len(c.Rest) > 0 && c.Rest[0].Is("success", "failure", "code", "stdout", "stderr") {
		link := c.Next()
		part, want := tree.Member(lower.Subject(), link.Name), link.Arg(0)
		if link.Is("success", "failure") {
			part, want = tree.Member(lower.Subject(), "code"), tree.Number("0")
		}
		condition := satisfies(part, want)
		if link.Is("failure") {
			condition = tree.Not(condition)
		}
		checks, c.Span = append(checks, tree.Assert(condition)), link.Span
	}
	if len(checks) == 0 {
		return nil
	}
	return fluent.Chained(c, checks...)
}

// satisfies is what a predicate of the predicates crate, or a plain value, demands.
func satisfies(subject, want *tree.Node) *tree.Node {
	owner, link := fluent.Invocation(want)
	switch {
	case !want.Is(tree.KindCall):
	case link.Is("not") && owner != nil:
		return tree.Not(satisfies(subject, owner))
	case link.Is("and") && owner != nil:
		return lower.All(satisfies(subject, owner), satisfies(subject, link.Arg(0)))
	case link.Is("or") && owner != nil:
		return lower.Any(satisfies(subject, owner), satisfies(subject, link.Arg(0)))
	case link.Is("is_match"):
		return tree.Op("matches", subject, link.Arg(0))
	case owner == nil:
		if known := (fluent.Style{}).Known(subject, link); known != nil {
			return known
		}
	}
	return tree.Op("==", subject, want)
}
