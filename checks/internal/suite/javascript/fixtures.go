package javascript

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// fixtures declares what test.extend offers to the tests of Playwright and vitest.
func (r *reader) fixtures(runner *chain) (declared []*tree.Node) {
	if runner.last().name != "extend" {
		return nil
	}
	for _, field := range runner.last().call.Get("arguments/0").Kids() {
		name, definition := field.Get("key|name").Text(), field.Get("value")
		if field.Is("method_definition") {
			definition = field
		} else if definition.Is("array") && definition.Kid(1).Is("object") && len(definition.Kids()) == 2 {
			definition = definition.Kid(0)
		}
		switch {
		case name == "":
		case isFunction(definition) || definition == field:
			provided, item := tree.Name("provided value"), tree.Name("item")
			use := tree.Func("", []*tree.Node{item}, tree.Assign(provided, item))
			given := tree.Record("")
			for _, needed := range requested(definition) {
				given.Kids = append(given.Kids, tree.Field(needed.Text, needed))
			}
			declared = append(declared, tree.Fixture(name, tree.Bind(provided, nil), tree.Call(r.function("", definition), given, use), provided))
		default:
			declared = append(declared, tree.Fixture(name, r.Lower(definition)))
		}
	}
	return declared
}

// requested reads the fixtures that a function takes out of its first parameter.
func requested(function *lower.Node) (reads []*tree.Node) {
	if params := parametersOf(function); len(params) > 0 {
		for _, field := range patternOf(params[0]).All("shorthand_property_identifier_pattern") {
			reads = append(reads, tree.Name(field.Text()))
		}
	}
	return reads
}

// contextName holds ava's t.context. A file that uses it declares it.
const contextName = "test context"

// contextMember lowers what hooks hand to a test through its argument, or returns nil.
func (r *reader) contextMember(owner *lower.Node, name string) *tree.Node {
	if tester := r.lookup(owner.Text()); !tester.is(roleTester) || len(tester.links) > 0 {
		return nil
	}
	switch {
	case name == "context":
		r.sharesContext = true
		return tree.Name(contextName)
	case owner.Text() == "ctx" || owner.Text() == "context":
		return tree.Name(name)
	}
	return nil
}
