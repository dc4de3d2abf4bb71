package rust

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// attribute is #[path(arguments)] or #[path = value].
type attribute struct {
	path []string
	// arguments are the tokens inside its brackets, or after its equals sign.
	arguments []token
	// when is the condition of a cfg_attr around it, or nil.
	when *tree.Node
	tree.Span
}

func (a attribute) is(name string) bool {
	return a.path[len(a.path)-1] == name || a.path[0] == name && name == "case"
}

func find(attributes []attribute, name string) *attribute {
	if at := slices.IndexFunc(attributes, func(a attribute) bool { return a.is(name) }); at >= 0 {
		return &attributes[at]
	}
	return nil
}

func (r *reader) attributes(nodes []*lower.Node) []attribute {
	var found []attribute
	for _, n := range nodes {
		if inner := n.Kid(0); inner != nil {
			found = append(found, readAttribute(tokenize(inner.Text(), inner.Span), nil, n.Span)...)
		}
	}
	return found
}

func readAttribute(tokens []token, when *tree.Node, at tree.Span) []attribute {
	a := attribute{when: when, Span: at}
	for i, t := range tokens {
		if t.isGroup() {
			a.arguments = t.inner
			break
		}
		if t.text == "=" {
			a.arguments = tokens[i+1:]
			break
		}
		if t.text != "::" {
			a.path = append(a.path, t.text)
		}
	}
	if len(a.path) == 0 {
		return nil
	}
	if !a.is("cfg_attr") {
		return []attribute{a}
	}
	var inner []attribute
	parts := splitAt(a.arguments, ",")
	for _, part := range parts[min(1, len(parts)):] {
		inner = append(inner, readAttribute(part, predicate(parts[0]), at)...)
	}
	return inner
}

// predicate lowers the condition of a cfg, in a build for tests.
func predicate(tokens []token) *tree.Node {
	if len(tokens) == 2 && tokens[1].isGroup() {
		var operands []*tree.Node
		for _, part := range splitAt(tokens[1].inner, ",") {
			operands = append(operands, predicate(part))
		}
		switch tokens[0].text {
		case "all":
			return lower.All(append(operands, tree.Bool(true))...)
		case "any":
			return lower.Any(append(operands, tree.Bool(false))...)
		case "not":
			return tree.Not(lower.Last(operands))
		}
	}
	switch text := strings.ToLower(spell(tokens)); {
	case text == "test", text == "true":
		return tree.Bool(true)
	case text == "false":
		return tree.Bool(false)
	case len(tokens) == 3:
		return tree.Op("==", tree.Name("cfg "+tokens[0].text), tree.String(strings.Trim(tokens[2].text, `"`)))
	default:
		return tree.Name("cfg " + text)
	}
}

func isTest(attributes []attribute) bool {
	return slices.ContainsFunc(attributes, func(a attribute) bool {
		name := a.path[len(a.path)-1]
		return name == "test" || name == "rstest" || name == "test_case" || name == "quickcheck" || strings.HasSuffix(name, "_test")
	})
}

// isTestOnly reports whether attributes keep an item out of every build but that for tests.
func isTestOnly(attributes []attribute) bool {
	return slices.ContainsFunc(attributes, func(a attribute) bool {
		text := spell(a.arguments)
		return a.is("cfg") && (text == "test" || strings.HasPrefix(text, "all") && slices.ContainsFunc(splitAt(lastOf(a.arguments).inner, ","), func(part []token) bool {
			return spell(part) == "test"
		}))
	})
}

func (r *reader) compiledIf(attributes []attribute) *tree.Node {
	var conditions []*tree.Node
	for _, a := range attributes {
		if a.is("cfg") {
			conditions = append(conditions, predicate(a.arguments))
		}
	}
	return lower.All(conditions...)
}

func (r *reader) skips(attributes []attribute) []*tree.Node {
	var skips, runs []*tree.Node
	var runsAt tree.Span
	always := false
	for _, a := range attributes {
		switch {
		case a.is("cfg"):
			skips = append(skips, lower.SkipIf(tree.Not(predicate(a.arguments)), a.Span))
		case a.is("ignore") && a.when == nil:
			skips = append(skips, tree.Skip().At(a.Span))
		case a.is("ignore"):
			skips = append(skips, lower.SkipIf(a.when, a.Span))
		case isTest([]attribute{a}):
			always, runs, runsAt = always || a.when == nil, append(runs, a.when), a.Span
		}
	}
	if !always && len(runs) == 1 {
		skips = append(skips, lower.SkipIf(tree.Not(runs[0]), runsAt))
	}
	return skips
}

func (r *reader) expectedPanic(a *attribute) *tree.Node {
	if len(a.arguments) == 0 {
		return nil
	}
	return r.expression(a.arguments[len(a.arguments)-1:])
}

// tabulate makes a test of a function's body, once for each of its cases and values.
func (r *reader) tabulate(it item, body []*tree.Node) *tree.Node {
	rows, own := r.cases(it.attributes)
	var cased, all []*tree.Node
	var crossed [][2]*tree.Node
	for _, param := range r.itemsOf(it.Get("parameters")) {
		name := r.Lower(param.Node)
		if all = append(all, name); find(param.attributes, "case") != nil {
			cased = append(cased, name)
		} else if values := find(param.attributes, "values"); values != nil {
			crossed = append(crossed, [2]*tree.Node{name, tree.List(r.expressionList(values.arguments)...)})
		}
	}
	if len(cased) == 0 {
		cased = all
	}
	if slices.ContainsFunc(it.attributes, func(a attribute) bool { return a.is("test_case") && len(splitAt(a.arguments, "=>")) > 1 }) {
		result, want := tree.Call(tree.Func("", nil, body...)), tree.Name("·expected")
		cased, body = append(cased, want), []*tree.Node{tree.Assert(tree.Op("==", result, want)).At(it.Span)}
	}
	test := tree.Test(tree.String(it.Get("name").Text()), append(r.skips(own), body...)...).At(it.Span)
	for _, values := range crossed {
		test = tree.Each(values[0], values[1], test).At(it.Span)
	}
	if len(rows) > 0 {
		test = tree.Each(tree.List(cased...), tree.List(rows...), test).At(it.Span)
	}
	return test
}

// cases returns a function's rows, and the attributes that are not one row's.
// In rstest, those before a case belong to it.
func (r *reader) cases(attributes []attribute) (rows []*tree.Node, own []attribute) {
	for _, a := range attributes {
		if !a.is("case") && !a.is("test_case") {
			own = append(own, a)
			continue
		}
		var parts [][]token
		if untitled := splitAt(a.arguments, ";"); len(untitled) > 0 {
			parts = splitAt(untitled[0], "=>")
		}
		row, ignored := tree.List().At(a.Span), false
		for _, part := range parts {
			if ignored = part[0].text == "ignore" || part[0].text == "inconclusive"; !ignored {
				row.Kids = append(row.Kids, r.expressionList(part)...)
			}
		}
		if last := len(own) - 1; a.is("case") && last >= 0 && own[last].is("ignore") && own[last].when == nil {
			own, ignored = own[:last], true
		}
		if ignored {
			row = tree.Op("skipped", row).At(a.Span)
		}
		rows = append(rows, row)
	}
	return rows, own
}
