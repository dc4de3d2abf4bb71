package java

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/jvm"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) declarations() lower.Rules {
	return lower.Rules{
		"import_declaration": lower.Own(r.imports),
		"class_declaration interface_declaration record_declaration":        lower.Own(r.class),
		"local_variable_declaration field_declaration constant_declaration": lower.Own(r.variables),
		"element_value_pair": lower.Own(func(n *lower.Node) *tree.Node { return tree.Field(n.Get("key").Text(), r.At(n, "value")) }),
	}
}

func (r *reader) imports(n *lower.Node) *tree.Node {
	name := n.Kid(0).Text()
	if n.Get("asterisk") != nil {
		name += ".*"
	}
	return lower.Several(r.file.Import(name, "")...)
}

// variables leaves a field with no value undeclared, as hooks and frameworks fill it.
func (r *reader) variables(n *lower.Node) *tree.Node {
	var binds []*tree.Node
	for _, declarator := range n.All("declarator") {
		if value := r.At(declarator, "value"); value != nil || n.Is("local_variable_declaration") {
			binds = append(binds, tree.Bind(r.At(declarator, "name"), value).At(n.Span))
		}
	}
	return lower.Several(binds...)
}

func (r *reader) marks(n *lower.Node) lower.Marks {
	var marks lower.Marks
	for _, annotation := range n.Get("modifiers").Kids() {
		marks = append(marks, lower.Mark{Name: lower.Simple(annotation.Get("name").Text()), Args: r.Under(annotation, "arguments"), Span: annotation.Span})
	}
	return marks
}

func parameters(list *lower.Node) (params []*tree.Node, types []string) {
	if list.Is("identifier") {
		return []*tree.Node{tree.Name(list.Text())}, nil
	}
	for _, param := range list.Kids() {
		switch {
		case param.Is("identifier"):
			params = append(params, tree.Name(param.Text()))
		case param.Is("spread_parameter"):
			params = append(params, tree.Spread(tree.Name(param.Get("variable_declarator/name").Text())))
		default:
			params = append(params, tree.Name(param.Get("name").Text()))
		}
		types = append(types, lower.Simple(param.Get("type").Text()))
	}
	return params, types
}

func (r *reader) class(n *lower.Node) *tree.Node {
	name, modifiers := n.Get("name").Text(), n.Get("modifiers")
	if n.Is("record_declaration") && len(n.Get("body").Kids()) == 0 {
		params, _ := parameters(n.Get("parameters"))
		return lower.Data(name, params)
	}
	c := jvm.Class{
		Name: name, Marks: r.marks(n), Span: n.Span, TopLevel: n.Parent().Is("program"),
		Abstract: modifiers.Has("abstract") || n.Is("interface_declaration"),
		Inner:    n.Parent().Is("class_body") && !modifiers.Has("static"),
	}
	for _, base := range slices.Concat(n.Get("superclass").Kids(), n.Get("interfaces|extends_interfaces/0").Kids()) {
		c.Bases = append(c.Bases, lower.Simple(base.Text()))
	}
	for _, member := range n.Get("body").Kids() {
		switch {
		case member.Is("method_declaration") && member.Get("body") != nil:
			c.Methods = append(c.Methods, r.method(member))
		case member.Is("constructor_declaration"):
			r.constructor(&c, member)
		case member.Is("block", "static_initializer"):
			c.Members = append(c.Members, tree.Before(r.Under(member, "")...))
		case member.Is("field_declaration") && r.marks(member).Find("Parameter") != nil:
			c.Params = append(c.Params, r.At(member, "declarator/name"))
		case !member.Is("method_declaration"):
			c.Members = lower.Append(c.Members, r.Lower(member))
		}
	}
	return r.file.Class(c)
}

// constructor treats one without parameters as a hook. The parameters of another
// are known to the tests by the fields that keep them.
func (r *reader) constructor(c *jvm.Class, n *lower.Node) {
	params, _ := parameters(n.Get("parameters"))
	body := r.Under(n, "body")
	if len(params) == 0 {
		c.Members = append(c.Members, tree.Before(body...))
		return
	}
	for _, statement := range body {
		at := slices.IndexFunc(params, func(param *tree.Node) bool { return param.Text == statement.Kid(1).Dotted() })
		if statement.Is(tree.KindAssign) && at >= 0 {
			params[at] = statement.Kid(0)
		}
	}
	c.Params = params
}

func (r *reader) method(n *lower.Node) jvm.Method {
	modifiers := n.Get("modifiers")
	m := jvm.Method{
		Name: n.Get("name").Text(), Marks: r.marks(n), Body: r.Under(n, "body"), Span: n.Span,
		Hidden: modifiers.Has("private") || modifiers.Has("static"), Public: modifiers.Has("public") && n.Get("type").Is("void_type"),
	}
	m.Params, m.Types = parameters(n.Get("parameters"))
	if returns := n.Get("type").Text(); strings.Contains(returns, "Arguments") || strings.Contains(returns, "Object[]") {
		collectRows(m.Body)
	}
	return m
}

// collectRows follows a provider that fills an empty list, one row at a time.
func collectRows(body []*tree.Node) {
	lists := map[string]bool{}
	tree.Block(body...).Walk(func(n *tree.Node) bool {
		if made := n.Kid(1); n.Kind == tree.KindBind && made.Is(tree.KindCall) && len(made.Kids) == 1 && strings.HasSuffix(made.Kid(0).Dotted(), "List") {
			n.Kids[1], lists[n.Kid(0).Dotted()+".add"] = tree.List(), true
		} else if n.Kind == tree.KindCall && len(n.Kids) == 2 && lists[n.Kid(0).Dotted()] {
			*n = *lower.Push(n.Kid(0).Kid(0), n.Kid(1))
		}
		return true
	})
}

// anonymous lowers the members of an anonymous class to the fields of a record.
func (r *reader) anonymous(body *lower.Node) []*tree.Node {
	var fields []*tree.Node
	for _, member := range body.All("method_declaration", "block") {
		params, _ := parameters(member.Get("parameters"))
		fields = append(fields, tree.Field(member.Get("name").Text(), tree.Func("", params, r.List(member.All("body", "expression_statement"))...)))
	}
	return fields
}
