package php

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) statements() lower.Rules {
	return lower.Rules{
		"assignment_expression":             lower.Own(r.assign),
		"if_statement":                      lower.Own(r.branch),
		"foreach_statement":                 lower.Own(r.each),
		"try_statement":                     lower.Own(r.try),
		"switch_statement match_expression": lower.Own(r.choice),
	}
}

// assign also reads $list[] = item.
func (r *reader) assign(n *lower.Node) *tree.Node {
	target, value := r.At(n, "left"), r.At(n, "right")
	if target.Is(tree.KindIndex) && target.Kid(1) == nil && target.Kid(0).Is(tree.KindName) {
		return lower.Push(target.Kid(0), value)
	}
	return lower.Assignment(n, target, value)
}

func (r *reader) branch(n *lower.Node) *tree.Node {
	var otherwise *tree.Node
	for _, clause := range slices.Backward(n.All("alternative")) {
		if clause.Is("else_clause") {
			otherwise = r.Lower(clause)
		} else {
			otherwise = tree.If(r.At(clause, "condition"), r.At(clause, "body"), otherwise).At(clause.Span)
		}
	}
	return tree.If(r.At(n, "condition"), r.At(n, "body"), otherwise)
}

func (r *reader) each(n *lower.Node) *tree.Node {
	if pair := n.Get("pair"); pair != nil {
		return tree.Each(tree.List(r.Under(pair, "")...), tree.Op("entries", r.At(n, "0")), r.At(n, "body"))
	}
	return tree.Each(r.At(n, "1"), tree.Op("values", r.At(n, "0")), r.At(n, "body"))
}

func (r *reader) try(n *lower.Node) *tree.Node {
	var catches []*tree.Node
	for _, clause := range n.All("catch_clause") {
		catches = append(catches, tree.Catch(clause.Get("variable_name").Text(), r.Under(clause, "type"), r.Under(clause, "body")...).At(clause.Span))
	}
	return tree.Try(r.At(n, "body"), r.At(n, "finally_clause"), catches...)
}

func (r *reader) choice(n *lower.Node) *tree.Node {
	var arms []lower.Arm
	for _, clause := range n.Get("body").Kids() {
		var tests []*tree.Node
		for _, value := range lower.Append(r.Under(clause, "conditional_expressions"), r.At(clause, "value")) {
			tests = append(tests, tree.Op("==", lower.Subject(), value))
		}
		arms = append(arms, lower.Arm{When: lower.Any(tests...), Body: r.List(clause.Except("value", "conditional_expressions")), Span: clause.Span})
	}
	return lower.Cases(r.At(n, "condition"), arms)
}
