package rust

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// item is a declaration or a statement, with the attributes before it.
type item struct {
	*lower.Node
	attributes []attribute
	// whole covers the attributes too.
	whole tree.Span
}

func (r *reader) itemsOf(list *lower.Node) []item {
	var items []item
	var pending []*lower.Node
	for _, n := range list.Kids() {
		if n.Is("attribute_item") {
			pending = append(pending, n)
			continue
		}
		whole := n.Span
		if len(pending) > 0 {
			whole.Start = pending[0].Start
		}
		items, pending = append(items, item{n, r.attributes(pending), whole}), nil
	}
	return items
}

// inlineTests lowers only the test code among the items of a source file.
func (r *reader) inlineTests(list *lower.Node) []*tree.Node {
	var body []*tree.Node
	items := r.itemsOf(list)
	isTestCode := func(it item) bool {
		return isTestOnly(it.attributes) || isTest(it.attributes) || it.Is("mod_item") && isTestModule(it)
	}
	for _, it := range items {
		if isTestCode(it) {
			r.survey(it.Node)
		}
	}
	for _, it := range items {
		if isTestCode(it) {
			r.inline = append(r.inline, it.whole)
			body = lower.Append(body, r.item(it))
		} else if it.Is("mod_item") && it.Get("body") != nil {
			body = append(body, tree.Group(tree.String(it.Get("name").Text()), append(r.skips(it.attributes), r.inlineTests(it.Get("body"))...)...))
		}
	}
	return body
}

func isTestModule(it item) bool {
	name := it.Get("name").Text()
	return (name == "tests" || name == "test") && (it.Get("body") == nil || testAttribute.MatchString(it.Text()))
}

// items lowers a file, a module or a block.
func (r *reader) items(list *lower.Node) []*tree.Node {
	body := r.skips(r.attributes(list.All("inner_attribute_item")))
	for _, it := range r.itemsOf(list) {
		body = lower.Append(body, r.item(it))
	}
	return body
}

func (r *reader) item(it item) *tree.Node {
	name := it.Get("name").Text()
	switch it.Kind() {
	case "function_item":
		return r.function(it)
	case "mod_item":
		if it.Get("body") == nil {
			return r.moduleInFile(it)
		}
		// Its helpers are also known outside it, as paths to them are dropped.
		body := r.items(it.Get("body"))
		if !testAttribute.MatchString(it.Get("body").Text()) && !strings.Contains(it.Text(), "!") || isOnlyHelpers(body) {
			return lower.Several(body...)
		}
		return tree.Group(tree.String(name), append(r.skips(it.attributes), body...)...).At(it.Span)
	case "macro_definition":
		// Declared, so that the files which use it are read again when it changes.
		return tree.Func("macro."+name, nil, tree.String(strings.Join(strings.Fields(it.Text()), "")))
	case "impl_item":
		return r.methods(it.Node)
	case "use_declaration":
		return imports(it.Node)
	}
	lowered := r.Lower(it.Node)
	if condition := r.compiledIf(it.attributes); condition != nil && !lowered.Is(tree.KindBind) {
		return tree.If(condition, lowered, nil).At(it.whole)
	}
	return lowered
}

func isOnlyHelpers(body []*tree.Node) bool {
	return !slices.ContainsFunc(body, func(n *tree.Node) bool {
		return n.Kind != tree.KindFunc && n.Kind != tree.KindBind && n.Kind != tree.KindImport && n.Kind != tree.KindFixture
	})
}

// moduleInFile makes the helpers of `mod name;` visible. A module of tests
// stands as one empty test, so that a new condition on it is seen.
func (r *reader) moduleInFile(it item) *tree.Node {
	name := it.Get("name").Text()
	all := tree.Import("*", name, "")
	if !strings.Contains(name, "test") {
		return all
	}
	return lower.Several(all, tree.Test(tree.String("mod "+name), r.skips(it.attributes)...).At(it.Span))
}

// imports looks for helpers in the modules of a path that sound like test code.
func imports(n *lower.Node) *tree.Node {
	var found []*tree.Node
	n.Walk(func(part *lower.Node) bool {
		name := part.Text()
		if part.Is("identifier") && isHelperModule(name) {
			found = append(found, tree.Import("*", name, ""))
		}
		return true
	})
	return lower.Several(found...)
}

func isHelperModule(name string) bool {
	return strings.Contains(name, "test") || slices.Contains([]string{"common", "support", "helpers", "util", "utils"}, name)
}

// methods lowers the methods of a type of the test code. Those of another's
// trait are called by the code under test, and are not followed.
func (r *reader) methods(n *lower.Node) *tree.Node {
	if trait := n.Get("trait"); trait != nil {
		return r.extension(lower.Simple(trait.Text()), n)
	}
	owner := lower.Simple(n.Get("type").Text())
	var methods []*tree.Node
	for _, method := range n.Get("body").All("function_item") {
		function := tree.Func(owner+"."+method.Get("name").Text(), r.Under(method, "parameters"), r.functionBody(method)...)
		function.Walk(func(part *tree.Node) bool {
			if rest, isSelf := strings.CutPrefix(part.Text, "Self"); isSelf && part.Kind == tree.KindRecord && rest == "" {
				part.Text, part.Plain = owner, true
			} else if isSelf && part.Kind == tree.KindName {
				part.Text = owner + rest
			}
			return true
		})
		methods = append(methods, function)
	}
	return lower.Several(methods...)
}

// extension lowers the methods that assert, in a trait of the test code, to functions.
func (r *reader) extension(trait string, implementation *lower.Node) *tree.Node {
	var functions []*tree.Node
	for _, method := range implementation.Get("body").All("function_item") {
		if name := method.Get("name").Text(); r.traits[trait] && strings.Contains(method.Get("body").Text(), "assert") {
			r.extensions[name] = true
			functions = append(functions, tree.Func(name, r.Under(method, "parameters"), r.functionBody(method)...))
		}
	}
	return lower.Several(functions...)
}

func (r *reader) functionBody(function *lower.Node) []*tree.Node {
	body := r.items(function.Get("body"))
	if last := function.Get("body/-1"); len(body) > 0 && last.Is("call_expression") && function.Get("return_type") != nil {
		body[len(body)-1] = tree.Return(lower.Last(body)).At(last.Span)
	}
	return body
}

func (r *reader) function(it item) *tree.Node {
	name, body := it.Get("name").Text(), r.functionBody(it.Node)
	switch {
	case find(it.attributes, "fixture") != nil:
		return tree.Fixture(name, body...)
	case !isTest(it.attributes) || it.Parent().Is("block"):
		return tree.Func(name, r.Under(it.Node, "parameters"), body...).At(it.Span)
	}
	if it.Get("return_type") != nil {
		failOnErr(body)
	}
	if panics := find(it.attributes, "should_panic"); panics != nil {
		body = []*tree.Node{lower.Raises(body, nil, r.expectedPanic(panics)).At(panics.Span)}
	}
	return r.tabulate(it, body)
}

// failOnErr makes a failure of each Err that a test returns.
func failOnErr(body []*tree.Node) {
	lower.ReplaceReturns(body, func(n *tree.Node) {
		if n.Kid(0).Is(tree.KindCall) && n.Kid(0).Kid(0).Dotted() == "Err" {
			n.Kind, n.Kids = tree.KindFail, nil
		}
	})
}
