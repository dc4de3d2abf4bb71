package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (r *reader) statementRules() lower.Rules {
	return lower.Rules{
		"import_statement":                    lower.Own(r.importModules),
		"import_from_statement":               lower.Own(r.importNames),
		"expression_statement":                lower.Own(r.expressionStatement),
		"assignment":                          lower.Own(r.assignment),
		"augmented_assignment":                lower.Assign("left", "right"),
		"assert_statement":                    lower.Own(func(n *lower.Node) *tree.Node { return tree.Assert(truthOf(r.At(n, "0"))) }),
		"raise_statement":                     lower.Own(r.raise),
		"delete_statement":                    lower.Own(r.remove),
		"global_statement nonlocal_statement": lower.Own(r.outerNames),
		"if_statement":                        lower.Own(r.branch),
		"for_statement while_statement":       lower.Own(r.loop),
		"try_statement":                       lower.Own(r.try),
		"with_statement":                      lower.Own(r.with),
		"match_statement":                     lower.Own(r.cases),
		"function_definition class_definition decorated_definition": lower.Own(r.definition),
	}
}

// truthOf reads what is asserted. A generator is true whatever it would yield.
func truthOf(condition *tree.Node) *tree.Node {
	if condition.Is(tree.KindOp) && condition.Text == "mapped" && condition.Kid(0).Text != "filtered" {
		return tree.Not(tree.Op("empty", condition))
	}
	if isCallOf(condition, "bool") {
		return condition.Kid(1)
	}
	return condition
}

func (r *reader) expressionStatement(n *lower.Node) *tree.Node {
	expression := n.Kid(0)
	if expression.Is("string") {
		return nil
	}
	if len(n.Kids()) > 1 {
		return tree.List(r.List(n.Kids())...)
	}
	lowered := r.Lower(expression)
	if expression.Is("generator_expression") {
		return tree.Inert("is in a generator that nothing reads", lowered)
	}
	if callee := strings.TrimPrefix(expression.Get("function").Text(), "self."); expression.Is("call") && r.coroutines[callee] {
		return tree.Inert("is not awaited", lowered)
	}
	return lowered
}

func (r *reader) assignment(n *lower.Node) *tree.Node {
	left, right := n.Get("left"), n.Get("right")
	if right == nil {
		return nil
	}
	if r.scope.function == nil {
		if collection := r.collectionSetting(left, right); collection != nil {
			return collection.At(n.Span)
		}
	}
	value := r.Lower(right)
	if right.Is("assignment") {
		value = tree.Block(value, r.At(right, "left"))
	}
	if left.Is("identifier") {
		if same := r.dotted(right); isLibraryName(same) {
			r.aliases[left.Text()] = same
		} else if r.scope.function == nil {
			delete(r.aliases, left.Text())
		}
	}
	if r.scope.class == nil && left.Is("subscript") && left.Get("value").Text() == "globals()" {
		if test := installedTest(r.At(left, "subscript"), value, n.Span); test != nil {
			return test
		}
	}
	isStub := nameStub(value, lastPart(left.Text()))
	target := r.Lower(left)
	switch {
	case r.scope.function == nil && left.Is("identifier") && isTestName(left.Text()) && right.Is("call") && r.mayWrap(right):
		made := tree.Test(tree.String(left.Text()), tree.Op("runAsTest", target)).At(n.Span)
		return lower.Several(tree.Assign(target, value), tree.Bind(tree.Own(left.Text()), target), tree.If(tree.Op("isFunction", target), made, nil))
	case r.scope.class != nil && left.Is("identifier"):
		return lower.Several(tree.Bind(target, value), tree.Bind(tree.Own(left.Text()), target))
	case r.scope.class != nil && target.Is(tree.KindList):
		return attributesOf(target, value)
	case target.Is(tree.KindList) && len(target.Kids) == 2 && right.Get("function/attribute").Text() == "readouterr":
		whole := tree.Name("captured output")
		return tree.Block(tree.Bind(whole, value), r.assign(target, tree.List(tree.Member(whole, "out"), tree.Member(whole, "err"))))
	case r.scope.function == nil && target.Is(tree.KindList) && value.Is(tree.KindList) && len(target.Kids) == len(value.Kids) && !target.Holds(tree.KindSpread):
		each := make([]*tree.Node, len(target.Kids))
		for i, name := range target.Kids {
			each[i] = r.assign(name, value.Kids[i]) // Other files may import them.
		}
		return lower.Several(each...)
	case r.scope.function != nil && target.Is(tree.KindList) && len(target.Kids) == 1 && target.Kid(0).Is(tree.KindName) && strings.ContainsAny(left.Text(), ",["):
		// To unpack a single item is the usual way to assert that there is no other.
		whole := tree.Name("unpacked value")
		return tree.Block(tree.Bind(whole, value), tree.Assert(tree.Op("==", tree.Op("len", whole), tree.Number("1"))).At(n.Span), r.assign(target, whole))
	case r.scope.function != nil && target.Is(tree.KindList) && !target.Holds(tree.KindSpread):
		value = tree.Op("unpacked", value, tree.Number(strconv.Itoa(len(target.Kids))))
	case isStub && target.Is(tree.KindMember):
		return lower.Several(tree.Mock(nil, tree.String(target.Text)).At(n.Span), tree.Assign(target, value).At(n.Span))
	}
	return r.assign(target, value)
}

// attributesOf declares several attributes of a class at once.
func attributesOf(names, values *tree.Node) *tree.Node {
	var declared []*tree.Node
	for i, name := range names.Kids {
		if name.Is(tree.KindName) {
			declared = append(declared, tree.Bind(name, tree.Index(values, tree.Number(strconv.Itoa(i)))), tree.Bind(tree.Own(name.Text), name))
		}
	}
	return lower.Several(declared...)
}

func isLibraryName(dotted string) bool {
	top, _, _ := strings.Cut(dotted, ".")
	return top == "pytest" || top == "unittest" || top == "mock" || top == "contextlib" || top == "self" && assertions[lastPart(dotted)]+comparisons[lastPart(dotted)] != ""
}

func (r *reader) raise(n *lower.Node) *tree.Node {
	thrown := n.Kid(0)
	class := thrown
	if thrown.Is("call") {
		class = thrown.Kid(0)
	}
	if name := r.dotted(class); lastPart(name) == "SkipTest" || name == "pytest.skip.Exception" {
		return tree.Skip()
	}
	return tree.Throw(r.Lower(thrown))
}

func (r *reader) remove(n *lower.Node) *tree.Node {
	if name := n.Kid(0).Text(); r.scope.function == nil && isTestName(name) {
		return neverRuns(name, n)
	}
	return tree.Call(tree.Name("del"), r.At(n, "0"))
}

func (r *reader) outerNames(n *lower.Node) *tree.Node {
	for _, name := range n.Kids() {
		r.scope.outer = append(r.scope.outer, name.Text())
	}
	return nil
}

func (r *reader) branch(n *lower.Node) *tree.Node {
	first := tree.If(r.At(n, "condition"), r.At(n, "consequence"), nil)
	last := first
	for _, clause := range n.All("alternative") {
		if clause.Is("else_clause") {
			last.Kids[2] = r.Lower(clause)
			break
		}
		last.Kids[2] = tree.If(r.At(clause, "condition"), r.At(clause, "consequence"), nil).At(clause.Span)
		last = last.Kids[2]
	}
	return first
}

func (r *reader) loop(n *lower.Node) *tree.Node {
	var loop *tree.Node
	if n.Is("while_statement") {
		loop = tree.Loop(r.At(n, "condition"), r.At(n, "body"))
	} else {
		loop = tree.Each(r.At(n, "left"), r.At(n, "right"), r.At(n, "body"))
		if body := n.Get("body").Text(); strings.Contains(body, "lambda") || strings.Contains(body, "def ") {
			r.bindLate(loop)
		}
	}
	if otherwise := n.Get("alternative"); otherwise != nil {
		return lower.Several(loop.At(n.Span), tree.If(tree.Op("exhausted", loop.Kid(1)), r.Lower(otherwise), nil).At(otherwise.Span))
	}
	return loop
}

// bindLate makes the turns of a loop share its variables, where a function that
// is made in one turn could see those of a later one.
func (r *reader) bindLate(loop *tree.Node) {
	body := loop.Kid(2)
	if body.Holds(tree.KindTest) {
		return
	}
	item := tree.Name("loop item")
	body.Kids = slices.Insert(body.Kids, 0, r.assign(loop.Kid(0), item))
	if r.scope.function == nil {
		loop.Kid(0).Walk(func(n *tree.Node) bool {
			if n.Is(tree.KindName) {
				r.scope.prologue = append(r.scope.prologue, tree.Bind(n, nil))
			}
			return true
		})
	}
	loop.Kids[0] = item
}

func (r *reader) try(n *lower.Node) *tree.Node {
	body := tree.Block(r.Under(n, "body")...)
	var catches []*tree.Node
	for _, clause := range n.All("except_clause", "except_group_clause") {
		catches = append(catches, r.catch(clause))
	}
	otherwise := r.At(n, "else_clause")
	if only := otherwise.Kid(0); only.Is(tree.KindFail) || only.Is(tree.KindThrow) || only.Is(tree.KindAssert) && only.Kid(0).Is(tree.KindBool) {
		body.Kids, otherwise = append(body.Kids, only), nil
	}
	attempt := tree.Try(body, r.At(n, "finally_clause/block"), catches...).At(n.Span)
	if otherwise == nil {
		return attempt
	}
	if !slices.ContainsFunc(catches, func(catch *tree.Node) bool { return catch.Kid(1).Kid(0).Is(tree.KindFail) }) {
		otherwise = tree.If(tree.Op("completed"), otherwise, nil).At(otherwise.Span)
	}
	return lower.Several(attempt, otherwise)
}

func (r *reader) catch(clause *lower.Node) *tree.Node {
	class, name := clause.Kid(0), ""
	if class.Is("as_pattern") {
		class, name = class.Kid(0), class.Kid(1).Text()
	}
	var classes []*tree.Node
	if class.Is("tuple") {
		classes = r.List(class.Kids())
	} else if !class.Is("block") {
		classes = []*tree.Node{r.Lower(class)}
	}
	return tree.Catch(name, classes, r.Under(clause, "block")...).At(clause.Span)
}
