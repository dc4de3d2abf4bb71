package python

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func undecorated(n *lower.Node) *lower.Node {
	if n.Is("decorated_definition") {
		return n.Get("definition")
	}
	return n
}

func isTestName(name string) bool {
	return strings.HasPrefix(name, "test") && !strings.Contains(name, ".")
}

// definitions lowers a module's or a class's body, in which a later test takes
// the place of an earlier one of the same name.
func (r *reader) definitions(block *lower.Node) []*tree.Node {
	body := r.List(block.Kids())
	seen := map[string]bool{}
	for i, n := range slices.Backward(body) {
		for n.Is(tree.KindEach) {
			n = n.Kid(2).Kid(len(n.Kid(2).Kids) - 1)
		}
		if !n.Is(tree.KindTest) && !n.Is(tree.KindGroup) || n.Kid(0) == nil {
			continue
		}
		if title := n.Kid(0).Text; seen[title] && n.Is(tree.KindTest) {
			n.Kid(1).Kids = slices.Insert(n.Kid(1).Kids, 0, tree.Skip().At(n.Span))
		} else if seen[title] {
			body[i] = nil
		} else {
			seen[title] = true
		}
	}
	return body
}

func neverRuns(name string, n *lower.Node) *tree.Node {
	return tree.Test(tree.String(name), tree.Skip().At(n.Span)).At(n.Span)
}

func (r *reader) skipIfDeleted(name string) []*tree.Node {
	if statement := r.deleted[name]; statement != nil {
		return []*tree.Node{tree.Skip().At(statement.Span)}
	}
	return nil
}

// collectionSetting lowers an assignment that decides which tests run, or returns nil.
func (r *reader) collectionSetting(left, right *lower.Node) *tree.Node {
	switch name := left.Text(); {
	case name == "pytestmark":
		return tree.Before(tree.Op("decorate", r.Lower(right)).At(left.Parent().Span))
	case name == "__test__" && r.scope.class == nil, name == "__unittest_skip__":
		condition := r.Lower(right)
		if name == "__test__" {
			condition = tree.Not(condition)
		}
		return skipIf(condition)
	case isTestName(name) && left.Is("identifier") && right.Is("none", "lambda") && (r.scope.class != nil || strings.HasPrefix(name, "test_")):
		return neverRuns(name, left.Parent())
	case strings.HasSuffix(name, ".__test__") && right.Is("false"):
		return neverRuns(left.Kid(0).Text(), left.Parent())
	}
	return nil
}

func (r *reader) definition(n *lower.Node) *tree.Node {
	var decorators []*lower.Node
	for _, decorator := range n.All("decorator") {
		decorators = append(decorators, r.unaliased(decorator.Kid(0)))
	}
	definition := undecorated(n)
	name := definition.Get("name").Text()
	if r.scope.function == nil && r.scope.class == nil {
		delete(r.aliases, name)
	}
	switch fixture := r.decorator(decorators, "fixture", "yield_fixture"); {
	case definition.Is("class_definition"):
		return r.class(definition, decorators)
	case r.scope.function != nil:
		return r.nested(definition, decorators)
	case fixture != nil:
		return r.fixture(definition, fixture)
	case hooks[name] != nil:
		_, body := r.function(definition, decorators, &scope{})
		return hooks[name](body...)
	case isTestName(name) && r.decorator(decorators, "property") == nil:
		return r.test(definition, decorators).At(n.Span)
	}
	if r.scope.class == nil && n.Parent().Parent().Is("if_statement", "else_clause") {
		r.scope.prologue = append(r.scope.prologue, r.helper(name, definition, decorators))
		return nil
	}
	if r.scope.class == nil {
		return r.decorated(r.helper(name, definition, decorators), decorators)
	}
	if name == "__init__" {
		name = tree.Constructor
	}
	return r.helper(tree.Own(name).Text, definition, decorators)
}

// unaliased returns the call that a decorator's name was bound to in this file.
func (r *reader) unaliased(decorator *lower.Node) *lower.Node {
	if bound := r.defined[decorator.Text()].Get("right"); bound.Is("call") && r.dotted(bound.Kid(0)) == "pytest.mark.parametrize" {
		return bound
	}
	return decorator
}

// calleeOf is the dotted name of a decorator, called or not.
func (r *reader) calleeOf(decorator *lower.Node) string {
	if name := r.dotted(decorator); name != "" {
		return name
	}
	return r.dotted(decorator.Get("function"))
}

func (r *reader) decorator(decorators []*lower.Node, names ...string) *lower.Node {
	for _, decorator := range decorators {
		if slices.Contains(names, lastPart(r.calleeOf(decorator))) {
			return decorator
		}
	}
	return nil
}

func (r *reader) function(n *lower.Node, decorators []*lower.Node, s *scope) (params, body []*tree.Node) {
	declared := n.Get("parameters").Kids()
	s.function, s.self = n, r.scope.self
	if r.scope.class != nil && len(declared) > 0 && r.decorator(decorators, "staticmethod") == nil {
		s.self, declared = parameterName(declared[0]), declared[1:]
	}
	params = r.parameters(declared)
	for _, parameter := range declared {
		s.outer = append(s.outer, parameterName(parameter))
	}
	defer r.enter(s)()
	body = r.Under(n, "body")
	return params, s.declared(body)
}

func parameterName(n *lower.Node) string {
	for len(n.Kids()) > 0 {
		n = n.Kid(0)
	}
	return n.Text()
}

func (r *reader) parameters(declared []*lower.Node) []*tree.Node {
	var params []*tree.Node
	for _, n := range declared {
		switch name := tree.Name(parameterName(n)); {
		case n.Is("keyword_separator", "positional_separator"):
		case strings.HasPrefix(n.Text(), "**"):
			params = append(params, tree.Spread(tree.Record("", name)))
		case strings.HasPrefix(n.Text(), "*"):
			params = append(params, tree.Spread(name))
		case n.Get("value") != nil:
			params = append(params, tree.Field(name.Text, r.At(n, "value")))
		default:
			params = append(params, name)
		}
	}
	return params
}

func (r *reader) helper(name string, n *lower.Node, decorators []*lower.Node) *tree.Node {
	s := &scope{yielding: lower.Yield}
	isManager := r.decorator(decorators, "contextmanager", "asynccontextmanager") != nil
	if isManager {
		s.yielding = func(value *tree.Node) *tree.Node { return tree.Call(tree.Name(blockName), value) }
	}
	params, body := r.function(n, decorators, s)
	switch {
	case isManager:
		if live, dead := splitAtError(body); len(dead) > 0 {
			body = append(slices.Clip(live), tree.UnlessRaising(dead...))
		}
		return tree.Func(name, params, tree.Func("", []*tree.Node{tree.Name(blockName)}, body...))
	case r.decorator(decorators, "property", "cached_property") != nil:
		return tree.Fixture(name, body...)
	}
	return tree.Func(name, params, lower.Generator(body)...)
}

// decorated passes a helper through the decorators that the test code defines.
func (r *reader) decorated(helper *tree.Node, decorators []*lower.Node) *tree.Node {
	if !helper.Is(tree.KindFunc) || !slices.ContainsFunc(decorators, r.mayWrap) {
		return helper
	}
	name := tree.Name(helper.Text)
	helper.Text = ""
	for _, decorator := range slices.Backward(decorators) {
		if r.mayWrap(decorator) {
			helper = tree.Op("decorate", r.Lower(decorator), helper).At(decorator.Span)
		}
	}
	return tree.Bind(name, helper)
}

// nested lowers a function inside another. Its decorators may register it with
// the code under test, which then calls it.
func (r *reader) nested(n *lower.Node, decorators []*lower.Node) *tree.Node {
	name := tree.Name(n.Get("name").Text())
	function := r.helper("", n, decorators)
	body := []*tree.Node{r.assign(name, withDefaultsKept(function))}
	for _, decorator := range decorators {
		if top, _, _ := strings.Cut(r.calleeOf(decorator), "."); top != "functools" && top != "contextlib" {
			applied := tree.Call(r.Lower(decorator), name).At(decorator.Span)
			body = append(body, tree.Assign(name, applied))
		}
	}
	return lower.Several(body...)
}
