package ruby

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) statements() lower.Rules {
	return lower.Rules{
		"begin":                   lower.Own(func(n *lower.Node) *tree.Node { return tree.Block(r.body(n)...) }),
		"method singleton_method": lower.Own(r.method),
		"class module":            lower.Own(r.class),
		"singleton_class":         lower.Own(func(n *lower.Node) *tree.Node { return lower.Several(r.body(n.Get("body"))...) }),
		"case":                    lower.Own(r.choice),
		"rescue_modifier": lower.Own(func(n *lower.Node) *tree.Node {
			return tree.Try(r.At(n, "body"), nil, tree.Catch("", standardError(), r.At(n, "handler")).At(n.Span))
		}),
	}
}

func standardError() []*tree.Node { return []*tree.Node{tree.Name("StandardError")} }

// body lowers statements that may end in rescue, else and ensure.
func (r *reader) body(n *lower.Node) []*tree.Node {
	if !n.Is("body_statement", "begin", "block_body") {
		return lower.Append(nil, r.Lower(n))
	}
	body := r.List(n.Except("rescue", "else", "ensure"))
	var catches []*tree.Node
	for _, clause := range n.All("rescue") {
		types := r.Under(clause, "exceptions")
		if len(types) == 0 {
			types = standardError()
		}
		catches = append(catches, tree.Catch(clause.Get("variable/0").Text(), types, r.Under(clause, "body")...).At(clause.Span))
	}
	if len(catches) == 0 {
		return append(body, r.Under(n, "ensure")...)
	}
	return []*tree.Node{tree.Try(tree.Block(append(body, r.Under(n, "else")...)...), r.At(n, "ensure"), catches...)}
}

func (r *reader) choice(n *lower.Node) *tree.Node {
	var arms []lower.Arm
	for _, clause := range n.All("when") {
		tests := r.List(clause.All("pattern"))
		for i, test := range tests {
			if n.Get("value") != nil {
				tests[i] = tree.Op("==", lower.Subject(), test)
			}
		}
		arms = append(arms, lower.Arm{When: lower.Any(tests...), Body: []*tree.Node{r.At(clause, "body")}, Span: clause.Span})
	}
	return lower.Cases(r.At(n, "value"), append(arms, lower.Arm{Body: r.Under(n, "else")}))
}

func (r *reader) method(n *lower.Node) *tree.Node {
	name, body := n.Get("name").Text(), r.body(n.Get("body"))
	switch {
	case n.Is("singleton_method"):
	case strings.HasPrefix(name, "test_") && len(n.Get("parameters").Kids()) == 0 && !isPrivate(n):
		return tree.Test(tree.String(name), body...)
	case name == "setup", name == "before_setup":
		return tree.Before(body...)
	case name == "teardown":
		return tree.After(body...)
	}
	return r.define(name, n.Get("parameters"), body)
}

func (r *reader) define(name string, parameters *lower.Node, body []*tree.Node) *tree.Node {
	params := r.Under(parameters, "")
	r.methods[name] = len(parameters.All("keyword_parameter", "hash_splat_parameter")) > 0
	// A block is passed by name, as the parameters before it may be optional.
	if own := parameters.Get("block_parameter/name"); own != nil && len(params) > 0 {
		params, body = params[:len(params)-1], slices.Insert(body, 0, tree.Bind(r.Lower(own), tree.Name(givenBlock)))
	}
	return tree.Func(name, append(params, tree.Field(givenBlock, nil)), body...)
}

func isPrivate(method *lower.Node) (private bool) {
	if method.Parent().Is("argument_list") {
		return true
	}
	for _, earlier := range method.Parent().All("identifier") {
		if word := earlier.Text(); earlier.Start < method.Start && (word == "private" || word == "protected" || word == "public") {
			private = word != "public"
		}
	}
	return private
}

// class takes a module with methods for a mixin, and one without for a mere namespace.
func (r *reader) class(n *lower.Node) *tree.Node {
	name, body := lower.Simple(n.Get("name").Text()), r.body(n.Get("body"))
	if base := n.Get("superclass/0"); base != nil {
		return tree.Class(name, slices.Insert(body, 0, tree.Include(tree.Name(lower.Simple(base.Text()))))...)
	}
	hasMethods := n.Get("body/method") != nil || n.Get("body/singleton_method|singleton_class") != nil
	switch {
	case n.Is("class") && !slices.ContainsFunc(body, func(member *tree.Node) bool { return member.Is(tree.KindTest) }):
		return tree.Class(name, body...)
	case n.Is("module") && (!hasMethods || n.Get("body/class") != nil && fluent.Holds(tree.Block(body...), tree.KindTest)):
		return lower.Several(body...)
	}
	return tree.Template(name, body...)
}
