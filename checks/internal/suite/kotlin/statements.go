package kotlin

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/jvm"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var plain = lower.Rules{
	"number_literal float_literal": lower.Number,
	"block":                        lower.Block,
	"collection_literal multi_variable_declaration": lower.List,

	"parenthesized_expression annotated_expression labeled_expression annotated_lambda finally_block callable_reference": lower.Inner("-1"),
	"package_header file_annotation type_alias shebang secondary_constructor label":                                      lower.Drop,

	"as_expression":        lower.Inner("left"),
	"variable_declaration": lower.Inner("identifier"),
	"spread_expression":    lower.One(tree.Spread, "0"),
	"throw_expression":     lower.One(jvm.Throw, "0"),
	"assignment":           lower.Assign("left", "right"),
	"if_expression":        lower.If("condition", "1", "2"),
	"while_statement":      lower.While("condition", "-1"),
	"do_while_statement":   lower.DoWhile("block", "condition"),
	"for_statement":        each,
}

func each(w *lower.Walker, n *lower.Node) *tree.Node {
	return tree.Each(w.At(n, "variable_declaration|multi_variable_declaration"), tree.Op("items", w.At(n, "-2")), w.At(n, "-1"))
}

func (r *reader) statements() lower.Rules {
	return lower.Rules{
		"return_expression": lower.Own(func(n *lower.Node) *tree.Node { return tree.Return(lower.Last(r.List(n.Except("label")))) }),
		"when_expression":   lower.Own(r.when),
		"try_expression":    lower.Own(r.try),
	}
}

func (r *reader) when(n *lower.Node) *tree.Node {
	subject := n.Get("when_subject")
	var arms []lower.Arm
	for _, entry := range n.All("when_entry") {
		var tests []*tree.Node
		for _, condition := range entry.All("condition") {
			switch {
			case subject == nil:
				tests = append(tests, r.Lower(condition))
			case condition.Is("type_test", "range_test"):
				tests = append(tests, test(condition, lower.Subject(), r.At(condition, "0")))
			default:
				tests = append(tests, tree.Op("==", lower.Subject(), r.Lower(condition)))
			}
		}
		arms = append(arms, lower.Arm{When: lower.Any(tests...), Body: r.List(entry.Except("condition")), Span: entry.Span})
	}
	if name := r.At(subject, "variable_declaration"); name != nil {
		return tree.Block(tree.Bind(name, r.At(subject, "-1")), lower.Cases(name, arms))
	}
	return lower.Cases(r.At(subject, "-1"), arms)
}

func (r *reader) try(n *lower.Node) *tree.Node {
	var catches []*tree.Node
	for _, clause := range n.All("catch_block") {
		catches = append(catches, tree.Catch(clause.Get("identifier").Text(), r.List(clause.All("user_type")), r.Under(clause, "block")...).At(clause.Span))
	}
	return tree.Try(r.At(n, "block"), r.At(n, "finally_block"), catches...)
}
