package csharp

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) declarations() lower.Rules {
	return lower.Rules{
		"using_directive":       lower.Own(using),
		"namespace_declaration": lower.Own(func(n *lower.Node) *tree.Node { return lower.Several(r.Under(n, "body")...) }),

		"class_declaration struct_declaration record_declaration": lower.Own(r.class),
		"local_function_statement":                                lower.Own(r.function),
		"variable_declaration":                                    lower.Own(r.variables),
		"property_declaration":                                    lower.Own(r.property),
	}
}

func hasModifier(n *lower.Node, word string) bool {
	return slices.ContainsFunc(n.All("modifier"), func(modifier *lower.Node) bool { return modifier.Text() == word })
}

// variables leaves a field with no value undeclared, as hooks fill it.
func (r *reader) variables(n *lower.Node) *tree.Node {
	var binds []*tree.Node
	for _, declarator := range n.All("variable_declarator") {
		if r.types[declarator.Kid(0).Text()] = lower.Simple(n.Get("type").Text()); declarator.Has("=") {
			binds = append(binds, tree.Bind(r.At(declarator, "0"), r.At(declarator, "-1")).At(n.Span))
		} else if !n.Parent().Is("field_declaration") {
			binds = append(binds, tree.Bind(r.At(declarator, "0"), nil))
		}
	}
	return lower.Several(binds...)
}

func (r *reader) property(n *lower.Node) *tree.Node {
	name := n.Get("name").Text()
	r.types[name] = lower.Simple(n.Get("type").Text())
	if value := r.At(n, "value"); value != nil {
		return tree.Bind(tree.Name(name), value)
	}
	if getter := n.Get("accessors/0"); getter.Get("body") != nil {
		return tree.Fixture(name, r.body(getter)...)
	}
	return nil
}

func (r *reader) body(n *lower.Node) []*tree.Node {
	body := n.Get("body|block")
	if body.Is("block") {
		return lower.Generator(r.block(body).Kids)
	}
	return lower.Append(nil, r.Lower(body))
}

func (r *reader) parameters(list *lower.Node) []*tree.Node {
	if list.Is("implicit_parameter") {
		return []*tree.Node{tree.Name(list.Text())}
	}
	var params []*tree.Node
	for _, param := range list.All("parameter", "name") {
		switch name := param.Get("name").Text(); {
		case param.Is("identifier"):
			params = append(params, tree.Spread(tree.Name(param.Text())))
		case param.Has("="):
			params = append(params, tree.Field(name, r.At(param, "-1")))
		default:
			params = append(params, tree.Name(name))
		}
	}
	return params
}

func (r *reader) function(n *lower.Node) *tree.Node {
	name := n.Get("name").Text()
	if hasModifier(n.Get("parameters/0"), "this") {
		r.extensions[name] = true
	}
	return tree.Func(name, r.parameters(n.Get("parameters")), r.body(n)...).At(n.Span)
}

func (r *reader) class(n *lower.Node) *tree.Node {
	name, marks := n.Get("name").Text(), r.marks(n)
	if n.Is("record_declaration") && len(n.Get("body").Kids()) == 0 {
		return lower.Data(name, r.parameters(n.Get("parameter_list")))
	}
	var body []*tree.Node
	for _, base := range n.Get("base_list").Except("argument_list") {
		body = append(body, tree.Include(tree.Name(lower.Simple(base.Text()))))
	}
	body = append(body, skips(marks)...)
	for _, member := range n.Get("body").Kids() {
		switch {
		case member.Is("method_declaration") && member.Get("body") != nil:
			body = append(body, r.method(member))
		case member.Is("constructor_declaration"):
			body = append(body, tree.Before(r.body(member)...))
		case member.Is("field_declaration", "property_declaration", "class_declaration", "record_declaration", "struct_declaration"):
			body = lower.Append(body, r.Lower(member))
		}
	}
	// MSTest passes over a class that is not marked, or not public.
	unmarked := r.mstest && !hasModifier(n, "partial") && (!hasModifier(n, "public") || !slices.ContainsFunc(marks, func(mark lower.Mark) bool {
		return strings.HasSuffix(mark.Name, "TestClass")
	}))
	if hasModifier(n, "abstract") || unmarked {
		return tree.Template(name, body...)
	}
	return tree.Class(name, body...).At(n.Span)
}
