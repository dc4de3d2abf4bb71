package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const generatingHook = "pytest_generate_tests"

// hookTables lists the calls with which the file's hook gives tests their parameters.
func (r *reader) hookTables() (calls []*lower.Node) {
	r.defined[generatingHook].Walk(func(n *lower.Node) bool {
		if n.Is("call") && tables[r.calleeOf(n)] && len(r.columns(n)) > 0 {
			calls = append(calls, n)
		}
		return true
	})
	return calls
}

// generatedTables picks those that are for a test with these parameters.
func (r *reader) generatedTables(params []*tree.Node) (calls []*lower.Node) {
	var given []string
	for _, call := range r.hookTables() {
		names := r.columns(call)
		takes := !slices.ContainsFunc(names, func(name string) bool {
			return slices.Contains(given, name) || !slices.ContainsFunc(params, func(param *tree.Node) bool { return param.Dotted() == name })
		})
		if takes {
			calls, given = append(calls, call), append(given, names...)
		}
	}
	return calls
}

// columns are the names that a call of parametrize binds.
func (r *reader) columns(call *lower.Node) (names []string) {
	given := r.argnames(call)
	if given.Is(tree.KindString) {
		return strings.Fields(strings.ReplaceAll(given.Text, ",", " "))
	}
	if given != nil {
		for _, kid := range given.Kids {
			if kid != nil {
				names = append(names, kid.Text)
			}
		}
	}
	return names
}

func (r *reader) argnames(call *lower.Node) *tree.Node {
	given := r.arguments(call).get(0, "argnames")
	if bound := r.defined[given.Dotted()]; bound != nil {
		return r.At(bound, "right")
	}
	return given
}

// rowsOf is the table of a call of parametrize. In a hook, the statements that
// lead up to the call may build it.
func (r *reader) rowsOf(call *lower.Node) *tree.Node {
	hook := r.defined[generatingHook]
	if hook == nil || call.Start < hook.Start || call.End > hook.End {
		return r.arguments(call).get(1, "argvalues")
	}
	s := &scope{function: hook}
	defer r.enter(s)()
	var body []*tree.Node
	for n := call.Parent(); n.Start > hook.Start; n = n.Parent() {
		if block := n.Parent(); block.Is("block") {
			body = append(r.List(slices.DeleteFunc(slices.Clone(block.Kids()), func(other *lower.Node) bool {
				return other.Start >= n.Start || strings.Contains(other.Text(), "metafunc.")
			})), body...)
		}
	}
	return tree.Block(s.declared(append(body, r.arguments(call).get(1, "argvalues")))...)
}

// sharedTables offers the tables of a conftest.py's hook as fixtures with variants.
func (r *reader) sharedTables() (declared []*tree.Node) {
	for _, call := range r.hookTables() {
		names := r.columns(call)
		if r.arguments(call).get(2, "indirect") != nil {
			continue
		}
		table := "table of " + names[0]
		declared = append(declared, tree.Fixture(table, tree.Variant(table)), tree.Bind(tree.Variants(table), r.rowsOf(call)))
		for i, name := range names {
			cell := tree.Index(tree.Name(table), tree.Number(strconv.Itoa(i)))
			if len(names) == 1 && r.argnames(call).Is(tree.KindString) {
				cell = tree.Name(table)
			}
			declared = append(declared, tree.Fixture(name, tree.Name(table), cell))
		}
	}
	return declared
}

// madeTable finds the call of parametrize that a decorator of this file returns, or returns nil.
func (r *reader) madeTable(decorator *lower.Node) *lower.Node {
	maker := r.defined[decorator.Get("function").Text()]
	body := maker.Get("body").Kids()
	if !maker.Is("function_definition") || len(body) == 0 {
		return nil
	}
	if last := body[len(body)-1]; last.Is("return_statement") && last.Kid(0).Is("call") && r.calleeOf(last.Kid(0)) == parametrize && r.argnames(last.Kid(0)).Holds(tree.KindString) {
		return last.Kid(0)
	}
	return nil
}

// madeRows is the table that such a decorator is called for.
func (r *reader) madeRows(decorator, table *lower.Node) *tree.Node {
	leave := r.enter(&scope{}) // The decorator is no method, even where the test is.
	params, body := r.function(r.defined[decorator.Get("function").Text()], nil, &scope{})
	body[len(body)-1] = tree.Return(r.arguments(table).get(1, "argvalues"))
	leave()
	return tree.Call(tree.Func("", params, body...), r.arguments(decorator).all()...)
}
