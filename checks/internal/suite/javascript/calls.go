package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// known lowers what belongs to a framework, and returns nil for anything else.
func (r *reader) known(n *lower.Node) *tree.Node {
	c := r.chainOf(n)
	if c == nil || len(c.links) == 0 {
		return nil
	}
	switch {
	case c.role == roleExpect && n.Role() != "left":
		return r.expectChain(c, n)
	case !n.Is("call_expression"):
		return nil
	}
	switch c.role {
	case roleTest, roleGroup:
		return r.runnerCall(c, n)
	case roleBefore, roleAfter:
		return r.hook(c)
	case roleTypeTest:
		return r.typeChain(c, n)
	case roleAssert, roleStrictAssert, roleChaiAssert:
		return r.assertCall(c)
	case roleTester:
		return r.testerCall(c)
	case roleMocker, roleSpy:
		return r.mockCall(c, n)
	default:
		return nil
	}
}

func (r *reader) assertCall(c *chain) *tree.Node {
	name, args := c.last().name, r.List(c.last().args())
	if len(c.links) > 1 {
		return nil
	}
	switch name {
	case "fail", "unreachable":
		return tree.Fail()
	case "throws", "throw", "Throw", "rejects", "isRejected":
		described := args[min(1, len(args)):]
		if c.role != roleChaiAssert {
			// What follows the description, or stands in its place as a string, is a note.
			described = withoutNotes(described[:min(1, len(described))])
		}
		return expectError(argument(args, 0), described, c.last().call.Span)
	case "typeOf":
		return tree.Assert(hasType(argument(args, 0), argument(args, 1)))
	case "equal", "deepEqual", "notEqual", "notDeepEqual":
		if c.role == roleStrictAssert || c.role == roleChaiAssert && strings.Contains(name, "eepEqual") {
			name = strings.Replace(strings.Replace(name, "Equal", "StrictEqual", 1), "equal", "strictEqual", 1)
		}
	}
	return tree.Assert(withIdentity(name, refine(assertions, name, args)))
}

func withoutNotes(args []*tree.Node) []*tree.Node {
	return slices.DeleteFunc(args, func(arg *tree.Node) bool { return arg.Is(tree.KindString) })
}

func (r *reader) testerCall(c *chain) *tree.Node {
	l := c.last()
	if len(c.links) > 1 {
		return nil
	}
	switch l.name {
	case "skip", "todo", "fixme":
		if slices.ContainsFunc(l.args(), isFunction) {
			return r.declaration(globals["xit"].called(l.call), l.call)
		}
		return r.skipCall(l)
	case "fail":
		return tree.Fail()
	case "plan", "end", "log", "diagnostic", "comment", "timeout":
		return tree.Nil()
	case "throws", "throwsAsync", "rejects":
		args := r.List(l.args())
		return expectError(argument(args, 0), withoutNotes(args[min(1, len(args)):]), l.call.Span)
	}
	if testerAssertions[l.name] == "" {
		return nil
	}
	return tree.Assert(withIdentity(l.name, refine(testerAssertions, l.name, r.List(l.args()))))
}

func (r *reader) call(n *lower.Node) *tree.Node {
	if known := r.known(n); known != nil {
		return known
	}
	if plugin := r.pluginCall(n); plugin != nil {
		return plugin
	}
	if module, isImport := moduleOf(n); isImport {
		r.plugins = append(r.plugins, r.pluginsOf(module)...)
		return tree.Block(tree.Op("load", tree.String(module)), tree.Import("module", module, ""), tree.Name("module"))
	}
	callee, list := n.Kid(0), n.Kid(-1)
	if !list.Is("arguments") {
		return tree.Call(r.Lower(callee), r.Lower(list))
	}
	if !callee.Is("member_expression") || callee.Kid(0).Is("this") {
		return r.functionCall(callee, r.List(list.Kids()))
	}
	name := callee.Kid(-1).Text()
	if callee.Kid(0).Is("super") && methodAround(n) == name {
		return tree.Call(tree.Overridden(name), r.List(list.Kids())...)
	}
	if callee.Kid(0).Is("super") {
		return tree.Call(tree.Own(name), r.List(list.Kids())...)
	}
	return r.methodCall(n, r.Lower(callee.Kid(0)), name, r.List(list.Kids()))
}

func methodAround(n *lower.Node) string {
	for n != nil && !n.Is("method_definition") {
		n = n.Parent()
	}
	return n.Get("name").Text()
}

func (r *reader) functionCall(callee *lower.Node, args []*tree.Node) *tree.Node {
	name := callee.Text()
	switch {
	case name == "this.equals" && len(args) > 1:
		return tree.Op("==", args[0], args[1])
	case !callee.Is("identifier"):
	case name == "done" && len(args) == 0:
		return tree.Nil()
	case name == "done" && isNewError(args[0]):
		return tree.Fail()
	case timers[name]:
		return r.later(tree.Call(tree.Name(name), args...))
	case name == "waitFor" && len(args) > 0:
		return tree.Call(args[0])
	case r.queries && queryName(name) != "":
		return tree.Call(tree.Name(queryName(name)), args...)
	}
	return tree.Call(r.Lower(callee), args...)
}

func (r *reader) methodCall(n *lower.Node, owner *tree.Node, name string, args []*tree.Node) *tree.Node {
	path := owner.Dotted() + "." + name
	if known := functions.Expand(path, args...); known != nil {
		return known
	}
	if known := cmp.Or(fastCheck(path, args, n.Span), objectCall(path, args), r.elementCall(owner, name, args)); known != nil {
		return known
	}
	if isCypress(n) {
		if known := cypressCommand(n, owner, name, args); known != nil {
			return known
		}
	}
	plain := tree.Call(tree.Member(owner, name), args...)
	switch {
	case path == "done.fail":
		return tree.Fail()
	case path == "Promise.allSettled":
		return tree.Inert("has its failure caught", plain)
	case path == "process.nextTick":
		return r.later(plain)
	case strings.HasPrefix(path, "console."):
		return tree.Op("log", args...)
	case name == "then" || name == "catch" || name == "finally":
		return r.continuation(n, owner, name, args)
	case name == "on" || name == "once" || name == "addEventListener" || name == "addListener":
		return r.listener(plain, n)
	case name == "expect" && len(args) > 0, name == "end" && isResponse(owner):
		return responseCall(n, owner, name, args)
	case name == "forEach" && len(args) > 0, name == "map" && len(args) > 0 && args[0].Holds(tree.KindAssert, tree.KindTest, tree.KindGroup):
		return forEach(owner, args[0])
	case name == "callCount" && owner.Is(tree.KindMember) && owner.Text == "mock":
		return tree.Op("len", tree.Op("calls", owner.Kid(0)))
	case stubbers[name]:
		return stubbing(plain, n)
	case queryName(name) != "" && !r.playwright && (r.queries || owner.Dotted() == "screen"):
		return tree.Call(tree.Name(queryName(name)), args...)
	}
	if arity, listed := methodArities[name]; listed && len(args) == arity || name == "slice" {
		return methods.Expand(name, append([]*tree.Node{owner}, args...)...)
	}
	return plain
}

func forEach(items, visit *tree.Node) *tree.Node {
	item, position := tree.Name("loop item"), tree.Name("loop position")
	if visit.Is(tree.KindFunc) && len(visit.Kid(0).Kids) > 1 {
		return tree.Each(tree.List(position, item), tree.Op("enumerate", items), tree.Call(visit, item, position))
	}
	return tree.Each(item, items, tree.Call(visit, item))
}

func (r *reader) construct(n *lower.Node) *tree.Node {
	class := n.Get("constructor")
	defer func(outer bool) { r.waits = outer }(r.waits)
	r.waits = r.waits || class.Text() == "Promise"
	args := r.Under(n, "arguments")
	if class.Text() == "RegExp" && len(args) > 0 {
		return tree.Op("regex", args[0])
	}
	return tree.Call(r.Lower(class), args...)
}

var queryKinds = []string{"Text", "Role", "LabelText", "TestId", "PlaceholderText", "AltText", "Title", "DisplayValue"}

// queryName gives the get, find and query forms of a Testing Library query one
// name. It is "" for anything else.
func queryName(name string) string {
	for _, verb := range []string{"get", "find", "query"} {
		if rest, found := strings.CutPrefix(name, verb); found && isQuery(rest) {
			return rest
		}
	}
	return ""
}

func isQuery(name string) bool {
	kind, found := strings.CutPrefix(strings.TrimPrefix(name, "All"), "By")
	return found && slices.Contains(queryKinds, kind)
}
