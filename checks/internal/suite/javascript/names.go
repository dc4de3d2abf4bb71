package javascript

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// role is what the first name of a chain stands for.
type role int

const (
	roleTest role = iota + 1
	roleGroup
	roleBefore
	roleAfter
	// roleLibrary is a framework's module, whose members are its functions.
	roleLibrary
	roleExpect
	roleTypeTest
	// roleAssert is node's assert, in which equal coerces.
	roleAssert
	roleStrictAssert
	roleChaiAssert
	// roleTester is the argument that a test is called with.
	roleTester
	roleMocker
	roleSpy
	roleAsync
)

// chain is an expression such as it.skip.each(rows) or expect(x).to.be.ok, with
// the aliases in it replaced by what they stand for.
type chain struct {
	role  role
	links []link
}

// link is a property, a call, or a call of a property.
type link struct {
	name string
	call *lower.Node
	// marks replaces the name where that is chosen at run time.
	marks *tree.Node
}

func (l link) args() []*lower.Node { return l.call.Get("arguments").Kids() }

func (c *chain) isRunner() bool { return c != nil && (c.role == roleTest || c.role == roleGroup) }

func (c *chain) is(role role) bool { return c != nil && c.role == role }

func (c *chain) last() link {
	if len(c.links) == 0 {
		return link{}
	}
	return c.links[len(c.links)-1]
}

func (c *chain) has(names ...string) bool {
	return slices.ContainsFunc(c.links, func(l link) bool { return slices.Contains(names, l.name) })
}

func (c *chain) with(l link) *chain { return &chain{c.role, append(slices.Clip(c.links), l)} }

// property follows a member of a chain.
func (c *chain) property(name string) *chain {
	switch {
	case c == nil, c.role == roleAsync:
		return nil
	case name == "then" || name == "catch" || name == "finally":
		return nil
	case len(c.links) > 0:
	case c.role == roleLibrary && name == "default":
		return c
	case c.role == roleLibrary:
		return globals[name]
	case c.role == roleAssert && name == "strict":
		return meaning(roleStrictAssert)
	case (c.role == roleTest || c.role == roleTester) && globals[name] != nil && !slices.Contains([]string{"test", "fail", "context"}, name):
		return globals[name] // test.describe, test.beforeEach, t.mock, context.expect
	case name == "test" && (c.role == roleTest || c.role == roleTester):
		return globals[name]
	}
	return c.with(link{name: name})
}

// called follows a call of a chain.
func (c *chain) called(call *lower.Node) *chain {
	if c == nil || c.role == roleAsync || c.role == roleLibrary {
		return nil
	}
	if last := c.last(); last.call == nil && last.name != "" {
		return &chain{c.role, append(slices.Clone(c.links[:len(c.links)-1]), link{name: last.name, call: call})}
	}
	return c.with(link{call: call})
}

// chainOf returns the chain that an expression is, or nil if it does not start
// from anything of a framework's.
func (r *reader) chainOf(n *lower.Node) *chain {
	switch n.Kind() {
	case "identifier":
		return r.lookup(n.Text())
	case "parenthesized_expression", "as_expression", "non_null_expression":
		return r.chainOf(n.Kid(0))
	case "member_expression":
		return r.propertyChain(n.Kid(0), n.Kid(-1).Text())
	case "subscript_expression":
		return r.computedChain(n)
	case "call_expression":
		if module, isImport := moduleOf(n); isImport {
			return libraries[module]
		}
		return r.chainOf(n.Kid(0)).called(n)
	case "new_expression":
		if class := n.Get("constructor").Text(); class == "Assertion" && r.usesChai || strings.HasSuffix(class, "hai.Assertion") {
			return globals["expect"].called(n)
		}
	case "ternary_expression":
		return r.eitherRunner(n)
	}
	return nil
}

func (r *reader) propertyChain(owner *lower.Node, name string) *chain {
	switch text := owner.Text(); {
	case owner.Is("this") && name == "skip":
		return globals["pending"]
	case text == "global" || text == "globalThis" || text == "Deno":
		return globals[name]
	}
	c := r.chainOf(owner)
	if name == "should" && c == nil && !isCypress(owner) {
		return &chain{roleExpect, []link{{name: name, call: owner}}}
	}
	return c.property(name)
}

func (r *reader) computedChain(n *lower.Node) *chain {
	c, key := r.chainOf(n.Kid(0)), n.Get("index")
	switch {
	case c == nil:
		return nil
	case key.Is("string"):
		return c.property(r.Lower(key).Text)
	case c.isRunner():
		name := r.Lower(key)
		skips := tree.Op("||", tree.Op("==", name, tree.String("skip")), tree.Op("==", name, tree.String("todo")))
		focus := tree.If(tree.Op("==", name, tree.String("only")), tree.Focus().At(n.Span), nil)
		return c.with(link{marks: tree.If(skips, tree.Skip().At(n.Span), focus).At(n.Span)})
	}
	return c.with(link{name: "[" + key.Text() + "]"})
}

// eitherRunner reads `condition ? it : it.skip`.
func (r *reader) eitherRunner(n *lower.Node) *chain {
	first, second := r.chainOf(n.Get("consequence")), r.chainOf(n.Get("alternative"))
	if !first.isRunner() && !second.isRunner() {
		return nil
	}
	either := &chain{}
	marks := func(c *chain) *tree.Node {
		if !c.isRunner() {
			return tree.Skip().At(n.Span)
		}
		either.role = c.role
		return tree.Block(r.runnerOf(c).marks...)
	}
	either.links = []link{{marks: tree.If(r.At(n, "condition"), marks(first), marks(second)).At(n.Span)}}
	return either
}

// meaningOf is what a name that is bound to an expression stands for.
func (r *reader) meaningOf(n *lower.Node) *chain {
	c := r.chainOf(n)
	switch {
	case c == nil:
		return plainValue(n)
	case c.role == roleMocker && c.last().name == "spyOn":
		return &chain{roleSpy, []link{c.last()}}
	case c.role == roleExpect && len(c.links) == 1 && c.links[0].name == "":
		return c // A variable may hold expect(x).
	case c.role == roleExpect && (c.has("extend", "configure") || len(c.links) == 0):
		return globals["expect"]
	case c.isRunner() && c.last().call != nil && !slices.Contains(takesArguments, c.last().name):
		return nil
	case c.isRunner(), c.last().call == nil && !slices.ContainsFunc(c.links, func(l link) bool { return l.call != nil }):
		return c
	}
	return nil
}

// plainValue is the meaning of what the test code itself defines.
func plainValue(n *lower.Node) *chain {
	if (isFunction(n) || n.Is("function_declaration")) && n.Has("async") {
		return &chain{role: roleAsync}
	}
	return nil
}

// open starts a scope, and returns the function that ends it.
func (r *reader) open() func() {
	r.names = append(r.names, nil)
	return func() { r.names = r.names[:len(r.names)-1] }
}

// declare gives a name a meaning in the current scope; nil is a plain variable.
func (r *reader) declare(name string, meaning *chain) {
	if meaning == nil && r.lookup(name) == nil {
		return
	}
	top := len(r.names) - 1
	if r.names[top] == nil {
		r.names[top] = map[string]*chain{}
	}
	r.names[top][name] = meaning
}

// redeclare changes the meaning of a name where it was declared.
func (r *reader) redeclare(name string, meaning *chain) {
	all := r.names
	for len(r.names) > 1 && r.names[len(r.names)-1][name] == nil {
		r.names = r.names[:len(r.names)-1]
	}
	r.declare(name, meaning)
	r.names = all
}

func (r *reader) lookup(name string) *chain {
	for _, scope := range slices.Backward(r.names) {
		if meaning, declared := scope[name]; declared {
			return meaning
		}
	}
	return globals[name]
}

func (r *reader) declarePattern(pattern *lower.Node, meaning *chain) {
	switch pattern.Kind() {
	case "identifier":
		r.declare(pattern.Text(), meaning)
	case "shorthand_property_identifier_pattern":
		name := pattern.Text()
		if meaning == nil && (name == "expect" || name == "assert" || name == "it" || name == "describe") {
			r.declare(name, globals[name]) // Whatever hands these out, they are the framework's.
		} else {
			r.declare(name, meaning.property(name))
		}
	case "pair_pattern":
		r.declarePattern(pattern.Get("value"), meaning.property(pattern.Get("key").Text()))
	case "object_pattern":
		for _, kid := range pattern.Kids() {
			r.declarePattern(kid, meaning)
		}
	case "array_pattern", "rest_pattern":
		for _, kid := range pattern.Kids() {
			r.declarePattern(kid, nil)
		}
	case "assignment_pattern", "object_assignment_pattern":
		r.declarePattern(pattern.Get("left"), nil)
	}
}

// declareParameter takes a helper's t, expect and assert for the framework's.
func (r *reader) declareParameter(pattern *lower.Node) {
	switch name := pattern.Text(); name {
	case "t":
		r.declare(name, &chain{role: roleTester})
	case "expect", "assert":
	default:
		r.declarePattern(pattern, nil)
	}
}

// chainStart is the expression that a chain of calls and members starts from.
func chainStart(n *lower.Node) *lower.Node {
	for n.Is("call_expression", "member_expression") {
		n = n.Kid(0)
	}
	return n
}
