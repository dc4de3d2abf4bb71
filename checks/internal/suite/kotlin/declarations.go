package kotlin

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/jvm"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

func (r *reader) declarations() lower.Rules {
	return lower.Rules{
		"import":                               lower.Own(r.imports),
		"class_declaration object_declaration": lower.Own(r.class),
		"property_declaration":                 lower.Own(r.property),
		"function_declaration":                 lower.Own(func(n *lower.Node) *tree.Node { return r.function(n, nameOf(n.Get("name"))) }),
	}
}

func (r *reader) imports(n *lower.Node) *tree.Node {
	name := strings.ReplaceAll(n.Kid(0).Text(), "`", "")
	if n.Has("*") {
		name += ".*"
	}
	if alias := n.Kid(1).Text(); alias != "" {
		if r.aliases == nil {
			r.aliases = map[string]string{}
		}
		r.aliases[alias] = lower.Simple(name)
	}
	return lower.Several(r.file.Import(name, n.Kid(1).Text())...)
}

// property leaves one with no value undeclared in a class, as hooks and frameworks fill it.
func (r *reader) property(n *lower.Node) *tree.Node {
	declared := n.Get("variable_declaration|multi_variable_declaration")
	pattern := r.Lower(declared)
	switch after := n.Kids()[slices.Index(n.Kids(), declared)+1:]; {
	case pattern == nil:
		return nil
	case n.Has("=") && len(after) > 0:
		return tree.Bind(pattern, r.Lower(after[0]))
	case n.Get("getter/function_body") != nil:
		return tree.Fixture(pattern.Text, r.body(n.Get("getter"))...)
	case n.Get("property_delegate") != nil:
		delegate := r.At(n, "property_delegate/0")
		if _, link := fluent.Invocation(delegate); link.Block() != nil {
			return tree.Fixture(pattern.Text, fluent.Body(link.Block())...)
		}
		return tree.Bind(pattern, delegate)
	case n.Parent().Is("class_body"):
		return nil
	}
	return tree.Bind(pattern, nil)
}

func (r *reader) marks(n *lower.Node) lower.Marks {
	var marks lower.Marks
	for _, annotation := range n.Get("modifiers").All("annotation") {
		written := annotation.Kid(-1)
		mark := lower.Mark{Name: lower.Simple(written.Text()), Args: r.Under(written, "value_arguments"), Span: annotation.Span}
		if original := r.aliases[mark.Name]; original != "" {
			mark.Name = original
		}
		if written.Is("user_type") && strings.HasSuffix(written.Text(), ")") {
			// The mask hid its arguments.
			if source, err := lower.Fragment(syntax.Kotlin, "val a = ", written.Text(), "\n", written.Span); err == nil {
				mark.Args = r.Under(source.Root, "0/-1/value_arguments")
			}
		}
		marks = append(marks, mark)
	}
	return marks
}

func hasModifier(n *lower.Node, words ...string) bool {
	return slices.ContainsFunc(words, n.Get("modifiers").Has)
}

func (r *reader) parameters(function *lower.Node) (params []*tree.Node, types []string) {
	variadic := false
	for _, kid := range function.Get("function_value_parameters").Kids() {
		switch last := len(params) - 1; {
		case kid.Is("parameter_modifiers"):
			variadic = kid.Has("vararg")
		case kid.Is("parameter"):
			param := tree.Name(nameOf(kid.Kid(0)))
			if variadic {
				param, variadic = tree.Spread(param), false
			}
			params, types = append(params, param), append(types, lower.Simple(kid.Kid(1).Text()))
		case last >= 0:
			params[last] = tree.Field(params[last].Text, r.Lower(kid))
		}
	}
	return params, types
}

func (r *reader) body(function *lower.Node) []*tree.Node {
	body := function.Get("function_body/0")
	if body.Is("block") {
		return r.Under(body, "")
	}
	return lower.Append(nil, r.Lower(body))
}

func (r *reader) function(n *lower.Node, name string) *tree.Node {
	m := r.method(n)
	return tree.Func(name, m.Params, m.Body...)
}

func (r *reader) method(n *lower.Node) jvm.Method {
	m := jvm.Method{Name: nameOf(n.Get("name")), Marks: r.marks(n), Body: r.body(n), Span: n.Span, Hidden: hasModifier(n, "private")}
	m.Params, m.Types = r.parameters(n)
	if m.Public = !m.Hidden; n.Has(".") {
		m.Params, r.file.Extensions[m.Name] = slices.Insert(m.Params, 0, tree.Name("this")), true
	}
	return m
}

func (r *reader) class(n *lower.Node) *tree.Node {
	c := jvm.Class{
		Name: nameOf(n.Get("name")), Marks: r.marks(n), Span: n.Span, TopLevel: n.Parent().Is("source_file"),
		Abstract: hasModifier(n, "abstract", "sealed") || n.Has("interface"), Inner: hasModifier(n, "inner"),
	}
	for _, param := range n.Get("primary_constructor/class_parameters").Kids() {
		name := tree.Name(nameOf(param.Get("identifier")))
		if param.Has("=") {
			name = tree.Field(name.Text, r.At(param, "-1"))
		}
		c.Params = append(c.Params, name)
	}
	if hasModifier(n, "data") && len(n.Kids()) == 3 && len(c.Marks) == 0 {
		return lower.Data(c.Name, c.Params)
	}
	for _, base := range n.Get("delegation_specifiers").Kids() {
		name := lower.Simple(base.Text())
		c.Bases = append(c.Bases, name)
		if strings.HasSuffix(name, "Spec") || name == "Spek" {
			r.file.Spec = true
			if block := r.At(base, "constructor_invocation/value_arguments/-1"); block.Is(tree.KindFunc) {
				c.Members = append(c.Members, fluent.Body(block)...)
			}
		}
	}
	r.members(&c, n)
	return r.file.Class(c)
}

// members reads a class's body, in which those of its companion are static.
func (r *reader) members(c *jvm.Class, owner *lower.Node) {
	for _, member := range owner.Get("class_body").Kids() {
		switch {
		case member.Is("companion_object"):
			r.members(c, member)
		case member.Is("function_declaration"):
			if m := r.method(member); member.Get("function_body") != nil {
				m.Hidden = m.Hidden || owner.Is("companion_object")
				c.Methods = append(c.Methods, m)
			}
		case member.Is("anonymous_initializer") && r.file.Spec:
			c.Members = append(c.Members, r.Under(member, "block")...)
		case member.Is("anonymous_initializer"):
			c.Members = append(c.Members, tree.Before(r.Under(member, "block")...))
		case r.marks(member).Find("Parameter") != nil:
			c.Params = append(c.Params, r.At(member, "variable_declaration"))
		default:
			c.Members = lower.Append(c.Members, r.Lower(member))
		}
	}
}
