package javascript

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) statementRules() lower.Rules {
	return lower.Rules{
		"statement_block":        lower.Own(func(n *lower.Node) *tree.Node { return tree.Block(r.statements(n)...) }),
		"expression_statement":   lower.Own(r.expressionStatement),
		"variable_declarator":    lower.Own(r.declarator),
		"if_statement":           lower.Own(r.branch),
		"for_in_statement":       lower.Own(r.itemLoop),
		"switch_statement":       lower.Own(r.cases),
		"try_statement":          lower.Own(r.try),
		"type_alias_declaration": lower.Own(typeAssertion),
		"class class_declaration abstract_class_declaration": lower.Own(r.class),
		"function_declaration generator_function_declaration": lower.Own(func(n *lower.Node) *tree.Node {
			return r.function(n.Get("name").Text(), n)
		}),
	}
}

// statements lowers a block in a scope of its own.
func (r *reader) statements(block *lower.Node) []*tree.Node {
	defer r.open()()
	for _, n := range block.Kids() {
		if n.Is("export_statement") {
			n = n.Get("declaration")
		}
		if n.Is("function_declaration") {
			r.declare(n.Get("name").Text(), plainValue(n))
		}
	}
	return r.List(block.Kids())
}

func isFunction(n *lower.Node) bool {
	return n.Is("arrow_function", "function_expression", "generator_function")
}

func parametersOf(function *lower.Node) []*lower.Node {
	if only := function.Get("parameter"); only != nil {
		return []*lower.Node{only}
	}
	all := function.Get("parameters").Kids()
	if len(all) > 0 && all[0].Get("pattern").Is("this") {
		return all[1:]
	}
	return all
}

// patternOf looks past a parameter's type.
func patternOf(parameter *lower.Node) *lower.Node {
	if parameter.Is("required_parameter", "optional_parameter") {
		return parameter.Get("pattern")
	}
	return parameter
}

func (r *reader) function(name string, n *lower.Node) *tree.Node {
	defer r.open()()
	defer func(outer bool) { r.waits = outer }(r.waits)
	params := r.parameters(parametersOf(n))
	r.waits = r.waits || slices.ContainsFunc(params, func(p *tree.Node) bool { return slices.Contains(endings, p.Dotted()) })
	return tree.Func(name, params, r.functionBody(n)...)
}

func (r *reader) parameters(nodes []*lower.Node) []*tree.Node {
	params := make([]*tree.Node, len(nodes))
	for i, n := range nodes {
		r.declareParameter(patternOf(n))
		if params[i] = r.Lower(patternOf(n)); n.Get("value") != nil {
			params[i] = r.withDefault(n)
		}
	}
	return params
}

func (r *reader) functionBody(function *lower.Node) []*tree.Node {
	body := function.Get("body")
	if body.Is("statement_block") {
		return r.statements(body)
	}
	return []*tree.Node{r.asStatement(body)}
}

func (r *reader) expressionStatement(n *lower.Node) *tree.Node {
	expression := n.Kid(0)
	if expression.Is("unary_expression") && lower.Sign(expression) == "void" {
		expression = expression.Kid(0)
	}
	lowered := r.asStatement(expression)
	if r.expectsTypeError(n) && !lowered.Holds(tree.KindAssert, tree.KindTest, tree.KindGroup) {
		return illTyped(lowered, n)
	}
	if !r.waits && r.isPromise(expression) {
		return tree.Inert(notAwaited, lowered)
	}
	return lowered
}

// asStatement lowers an expression that is there for what it does. A query that
// throws when it finds nothing is then an assertion.
func (r *reader) asStatement(n *lower.Node) *tree.Node {
	lowered := r.Lower(n)
	if lowered.Is(tree.KindCall) && isQuery(lowered.Kid(0).Dotted()) && !strings.Contains(n.Text(), "query") {
		return tree.Assert(tree.Op("!=", lowered, tree.Nil())).At(n.Span)
	}
	return lowered
}

func (r *reader) declarator(n *lower.Node) *tree.Node {
	target, source := n.Get("name"), n.Get("value")
	if imports := r.required(target, source); imports != nil {
		return imports
	}
	meaning, value := r.meaningOf(source), r.Lower(source)
	if name := target.Text(); target.Is("identifier") {
		nameStub(value, name)
		markUnwired(value, target)
		if scope := n.Parent().Parent(); r.isPromise(source) && strings.Count(scope.Text(), name) == 1 {
			value = tree.Inert(notAwaited, value)
		}
	}
	if r.expectsTypeError(n.Parent()) {
		value = illTyped(value, n)
	}
	r.declarePattern(target, nil)
	bound := tree.Bind(r.Lower(target), value)
	r.declarePattern(target, meaning)
	if meaning.isRunner() && target.Is("identifier") {
		return lower.Several(append(r.fixtures(meaning), bound, tree.Func(marksPrefix+target.Text(), nil, r.runnerOf(meaning).marks...))...)
	}
	return bound
}

func (r *reader) assign(n *lower.Node) *tree.Node {
	target, source := n.Get("left"), n.Get("right")
	if exports := r.exported(target, source); exports != nil {
		return exports
	}
	meaning, value := r.meaningOf(source), r.Lower(source)
	name := target.Text()
	if owner := target.Get("object").Text(); owner == "global" || owner == "globalThis" {
		name = target.Get("property").Text()
	}
	if r.lookup(name).isRunner() || meaning.isRunner() {
		r.redeclare(name, meaning)
		return nil
	}
	nameStub(value, strings.TrimPrefix(name, "this."))
	markUnwired(value, target)
	written := tree.Assign(r.Lower(target), value)
	if isStub(value) && target.Is("member_expression") {
		return lower.Several(tree.Mock(nil, r.At(target, "property")).At(n.Span), written.At(n.Span))
	}
	return written
}

func (r *reader) branch(n *lower.Node) *tree.Node {
	if passesErrorOn(n) {
		return nil
	}
	return lower.Branch(r.At(n, "condition"), r.At(n, "consequence"), r.At(n, "alternative"))
}

// passesErrorOn recognizes `if (err) return done(err)`, which await does unseen.
func passesErrorOn(n *lower.Node) bool {
	name, only := n.Get("condition/0"), n.Get("consequence")
	if only.Is("statement_block") {
		only = only.Kid(0)
	}
	if !name.Is("identifier") || n.Get("alternative") != nil || !strings.HasPrefix(name.Text(), "e") {
		return false
	}
	return only.Is("throw_statement") && only.Kid(0).Text() == name.Text() ||
		slices.Contains(endings, only.Get("0/function").Text()) && only.Get("0/arguments/0").Text() == name.Text()
}

func (r *reader) itemLoop(n *lower.Node) *tree.Node {
	items := r.At(n, "right")
	if n.Get("operator").Text() == "in" {
		items = tree.Op("keys", items)
	}
	defer r.open()()
	r.declarePattern(n.Get("left"), nil)
	return tree.Each(r.At(n, "left"), items, r.At(n, "body"))
}

func (r *reader) cases(n *lower.Node) *tree.Node {
	var arms []lower.Arm
	for _, option := range n.Get("body").Kids() {
		arm := lower.Arm{Body: r.List(option.All("body")), Span: option.Span}
		if option.Is("switch_case") {
			arm.When = tree.Op("==", lower.Subject(), r.At(option, "value"))
		}
		arms = append(arms, arm)
	}
	return lower.Cases(r.At(n, "value"), arms)
}

func (r *reader) try(n *lower.Node) *tree.Node {
	body, finally, handler := r.At(n, "body"), r.At(n, "finalizer/body"), n.Get("handler")
	if handler == nil {
		return tree.Try(body, finally)
	}
	defer r.open()()
	r.declarePattern(handler.Get("parameter"), nil)
	catch := tree.Catch(handler.Get("parameter").Text(), nil, r.statements(handler.Get("body"))...).At(handler.Span)
	return tree.Try(r.expectingError(body, catch), finally, catch)
}

// expectingError ends a try block with a failure when the test counts its
// assertions and they are all in the handler.
func (r *reader) expectingError(body, catch *tree.Node) *tree.Node {
	if r.planned && catch.Holds(tree.KindAssert) && !body.Holds(tree.KindAssert, tree.KindFail, tree.KindThrow) {
		body.Kids = append(body.Kids, tree.Fail().At(catch.Span))
	}
	return body
}

func (r *reader) class(n *lower.Node) *tree.Node {
	var body []*tree.Node
	if base := n.Get("class_heritage/0"); base.Is("extends_clause") {
		body = append(body, tree.Include(r.At(base, "value")))
	} else if base != nil && !base.Is("implements_clause") {
		body = append(body, tree.Include(r.Lower(base)))
	}
	for _, member := range n.Get("body").Kids() {
		name := tree.Own(member.Get("name|property").Text())
		switch {
		case member.Is("method_definition") && member.Has("get"):
			body = append(body, tree.Fixture(name.Text, r.functionBody(member)...))
		case member.Is("method_definition"):
			body = append(body, r.method(name.Text, member))
		case member.Is("field_definition", "public_field_definition"):
			value := r.At(member, "value")
			nameStub(value, tree.Disown(name.Text))
			body = append(body, tree.Bind(name, value))
		}
	}
	name := n.Get("name").Text()
	if n.Is("class") {
		return tree.Block(tree.Template("class", body...), tree.Name("class"))
	}
	return tree.Template(name, body...)
}

// method also lowers the parameters with which TypeScript declares fields.
func (r *reader) method(name string, n *lower.Node) *tree.Node {
	method := r.function(name, n)
	for _, parameter := range parametersOf(n) {
		if parameter.Get("accessibility_modifier") != nil || parameter.Has("readonly") {
			field := patternOf(parameter).Text()
			method.Kid(1).Kids = slices.Insert(method.Kid(1).Kids, 0, tree.Assign(tree.Own(field), tree.Name(field)))
		}
	}
	return method
}
