package rust

import (
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) patterns() lower.Rules {
	return lower.Rules{
		"let_declaration":  lower.Own(r.let),
		"if_expression":    lower.Own(r.branch),
		"match_expression": lower.Own(r.choice),
		"let_condition": lower.Own(func(n *lower.Node) *tree.Node {
			var m match
			m.take(r, n.Get("pattern"), r.At(n, "value"))
			for _, bind := range m.binds {
				bind.Kind = tree.KindAssign // The names must outlive the condition.
			}
			return tree.Block(append(m.binds, m.condition())...)
		}),
		"let_chain": lower.Own(func(n *lower.Node) *tree.Node { return lower.All(r.Under(n, "")...) }),
		"struct_pattern": lower.Own(func(n *lower.Node) *tree.Node {
			record := tree.Record("")
			for _, field := range n.All("field_pattern") {
				record.Kids = append(record.Kids, tree.Field(field.Get("name").Text(), r.At(field, "pattern|name")))
			}
			return record
		}),
	}
}

// match is what a pattern demands of a value, and the names that it binds.
type match struct{ tests, binds []*tree.Node }

func (m *match) condition() *tree.Node {
	if len(m.tests) == 0 {
		return tree.Bool(true)
	}
	return lower.All(m.tests...)
}

func (m *match) take(r *reader, pattern *lower.Node, value *tree.Node) {
	switch name := pattern.Text(); pattern.Kind() {
	case "", "_", "remaining_field_pattern":
	case "ref_pattern", "mut_pattern", "reference_pattern":
		m.take(r, pattern.Kid(-1), value)
	case "captured_pattern":
		m.take(r, pattern.Kid(0), value)
		m.take(r, pattern.Kid(1), value)
	case "identifier", "shorthand_field_identifier":
		if name[:1] == strings.ToLower(name[:1]) {
			m.binds = append(m.binds, tree.Bind(tree.Name(name), value))
		} else {
			m.tests = append(m.tests, tree.Op("==", value, tree.Name(name)))
		}
	case "or_pattern":
		var options []*tree.Node
		for _, option := range pattern.Kids() {
			var each match
			each.take(r, option, value)
			options, m.binds = append(options, each.condition()), append(m.binds, each.binds...)
		}
		m.tests = lower.Append(m.tests, lower.Any(options...))
	case "tuple_struct_pattern":
		m.variant(r, pattern, value)
	case "struct_pattern":
		m.tests = append(m.tests, tree.Op("isType", value, r.At(pattern, "type")))
		for _, field := range pattern.All("field_pattern") {
			m.take(r, field.Get("pattern|name"), tree.Member(value, field.Get("name").Text()))
		}
	case "tuple_pattern", "slice_pattern":
		m.parts(r, pattern, pattern.Kids(), value)
	case "range_pattern":
		m.tests = append(m.tests, tree.Op(">=", value, r.At(pattern, "0")), tree.Op("<=", value, r.At(pattern, "-1")))
	default:
		m.tests = append(m.tests, tree.Op("==", value, r.Lower(pattern)))
	}
}

// parts matches by position, counting the wildcards, which are tokens and not children.
func (m *match) parts(r *reader, pattern *lower.Node, parts []*lower.Node, value *tree.Node) {
	commas, position := pattern.Tokens(), 0
	for _, part := range parts {
		for ; len(commas) > 0 && commas[0].Start < part.Start; commas = commas[1:] {
			position += strings.Count(commas[0].Text(), ",")
		}
		m.take(r, part, tree.Index(value, tree.Number(strconv.Itoa(position))))
	}
}

// variant matches Ok, Err and Some as if they were their content, as unwrapping does.
func (m *match) variant(r *reader, pattern *lower.Node, value *tree.Node) {
	parts, before := pattern.Except("type"), len(m.tests)
	wrappers := map[string]*tree.Node{"Ok": succeeded(value), "Err": tree.Not(succeeded(value)), "Some": tree.Op("!=", value, tree.Nil())}
	if wrapper := wrappers[lower.Simple(pattern.Get("type").Text())]; wrapper != nil {
		if len(parts) == 1 && parts[0].Text() != unit {
			m.take(r, parts[0], value)
		}
		if len(m.tests) == before {
			m.tests = append(m.tests, wrapper)
		}
		return
	}
	m.tests = append(m.tests, tree.Op("isType", value, r.At(pattern, "type")))
	m.parts(r, pattern, parts, value)
}

// arm lowers a pattern of lower.Subject with its guard. The condition is nil if it always holds.
func (r *reader) arm(pattern *lower.Node) (condition *tree.Node, binds []*tree.Node) {
	var m match
	if first := pattern.Kid(0); first.Role() != "condition" {
		m.take(r, first, lower.Subject())
	}
	if guard := r.At(pattern, "condition"); guard != nil {
		m.tests = append(m.tests, tree.Block(append(m.binds[:len(m.binds):len(m.binds)], guard)...))
	}
	return lower.All(m.tests...), m.binds
}

func (r *reader) choice(n *lower.Node) *tree.Node {
	var arms []lower.Arm
	for _, each := range n.Get("body").All("match_arm") {
		condition, binds := r.arm(each.Get("pattern"))
		body := r.At(each, "value")
		if !body.Is(tree.KindFail) {
			body = tree.Block(append(binds, body)...)
		}
		arms = append(arms, lower.Arm{When: condition, Body: []*tree.Node{body}, Span: each.Span})
	}
	// A match is exhaustive, so its last arm needs no test. One that fails goes last if it can.
	if len(arms) == 2 && arms[0].Body[0].Is(tree.KindFail) && arms[1].When != nil {
		arms[0], arms[1] = arms[1], arms[0]
	}
	if len(arms) > 1 {
		arms[len(arms)-1].When = nil
	}
	return lower.Cases(r.At(n, "value"), arms)
}

func (r *reader) branch(n *lower.Node) *tree.Node {
	condition, then, otherwise := n.Get("condition"), r.At(n, "consequence"), r.At(n, "alternative")
	if !condition.Is("let_condition") {
		return lower.Branch(r.Lower(condition), then, otherwise)
	}
	var m match
	m.take(r, condition.Get("pattern"), lower.Subject())
	branch := lower.Branch(m.condition(), tree.Block(append(m.binds, then)...), otherwise)
	return tree.Block(tree.Bind(lower.Subject(), r.At(condition, "value")), branch.At(n.Span))
}

func (r *reader) let(n *lower.Node) *tree.Node {
	if pattern := n.Get("pattern"); n.Get("alternative") == nil && pattern.Is("tuple_struct_pattern") {
		var m match
		m.take(r, pattern, lower.Subject())
		return lower.Several(append([]*tree.Node{tree.Bind(lower.Subject(), r.At(n, "value"))}, m.binds...)...)
	}
	if n.Get("alternative") == nil {
		if n.Get("pattern").Text() == "_" && n.Get("value").Is("call_expression", "try_expression") {
			return r.statement(n.Get("value"))
		}
		return tree.Bind(r.At(n, "pattern"), r.At(n, "value"))
	}
	var m match
	m.take(r, n.Get("pattern"), lower.Subject())
	otherwise := tree.If(tree.Not(m.condition()), r.At(n, "alternative"), nil).At(n.Span)
	return lower.Several(append([]*tree.Node{tree.Bind(lower.Subject(), r.At(n, "value")), otherwise}, m.binds...)...)
}
