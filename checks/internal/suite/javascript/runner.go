package javascript

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// runner is what the modifiers of it, test or describe come to.
type runner struct {
	marks []*tree.Node
	// table holds the rows of each or for, and spreads says that a row which is
	// an array gives several arguments.
	table   *lower.Node
	spreads bool
}

// takesArguments lists the modifiers whose call gives another runner.
var takesArguments = []string{"each", "for", "skipIf", "todoIf", "runIf", "if", "failingIf", "extend", "bind", "prop"}

func (r *reader) runnerOf(c *chain) runner {
	var found runner
	for _, l := range c.links {
		place := tree.Span{}
		if l.call != nil {
			place = l.call.Span
		}
		switch l.name {
		case "skip", "todo", "fixme", "failing", "fails", "fail", "ignore":
			found.marks = append(found.marks, tree.Skip().At(place))
		case "only":
			found.marks = append(found.marks, tree.Focus().At(place))
		case "skipIf", "todoIf", "failingIf":
			found.marks = append(found.marks, lower.SkipIf(r.At(l.call, "arguments/0"), place))
		case "runIf", "if":
			found.marks = append(found.marks, lower.SkipIf(tree.Not(r.At(l.call, "arguments/0")), place))
		case "prop":
			found.marks = append(found.marks, propertyMarks(r.List(l.args())))
		case "each", "for":
			found.table, found.spreads = l.call, l.name == "each"
		case "":
			if l.marks != nil {
				found.marks = append(found.marks, l.marks)
			}
		}
	}
	return found
}

// runnerValue lowers a runner that is passed around as the function that it is.
func (r *reader) runnerValue(n *lower.Node) *tree.Node {
	if role := n.Role(); role == "object" || role == "function" || role == "left" || role == "name" {
		return nil
	}
	c := r.chainOf(n)
	if !c.isRunner() {
		return nil
	}
	title, body := tree.Name("title"), tree.Name("body")
	return tree.Func("", []*tree.Node{title, body}, c.declare(title, append(r.runnerOf(c).marks, tree.Call(body, tree.Op("tester")))))
}

// declare makes the test or the group that a runner stands for.
func (c *chain) declare(title *tree.Node, body []*tree.Node) *tree.Node {
	if c.role == roleGroup {
		return tree.Group(title, body...)
	}
	return tree.Test(title, body...)
}

// runnerCall lowers a call of it, test or describe, or returns nil.
func (r *reader) runnerCall(c *chain, n *lower.Node) *tree.Node {
	last := c.last()
	args := last.args()
	switch {
	case slices.Contains(takesArguments, last.name):
		return r.runnerValue(n)
	case last.name == "step":
		return tree.Call(r.At(n, "arguments/1"))
	case last.name == "configure", last.name == "use", last.name == "setTimeout", last.name == "slow":
		return tree.Nil()
	case last.name == "macro":
		if macro := r.At(n, "arguments/0"); !macro.Is(tree.KindRecord) {
			return macro
		}
		return tree.Member(r.At(n, "arguments/0"), "exec")
	case last.name == "info":
		return nil
	case r.isAnnotation(last):
		return r.skipCall(last)
	case r.usesAva && c.role == roleTest && len(args) > 0 && args[0].Is("identifier", "member_expression") && !slices.ContainsFunc(args[:min(2, len(args))], isFunction):
		return tree.If(isHelper(r.Lower(args[0])), r.declared(c, n, parts{body: args[0], extra: args[1:]}), r.declaration(c, n))
	case len(args) == 0, len(args) == 1 && !args[0].Is("string", "template_string", "object") && !isFunction(args[0]) && last.name != "todo":
		return nil
	}
	return r.declaration(c, n)
}

// isAnnotation tells Playwright's test.skip(condition) from test.skip(title, body).
func (r *reader) isAnnotation(l link) bool {
	if l.name != "skip" && l.name != "fixme" && l.name != "fail" {
		return false
	}
	args := l.args()
	return len(args) == 0 || !args[0].Is("string", "template_string") && (len(args) == 1 || args[1].Is("string", "template_string"))
}

// skipCall lowers a skip from inside a test or a group, whose first argument is
// a condition or a reason.
func (r *reader) skipCall(l link) *tree.Node {
	first := l.call.Get("arguments/0")
	switch {
	case first == nil, first.Is("string", "template_string"):
		return tree.Skip()
	case isFunction(first):
		return lower.SkipIf(tree.Call(r.Lower(first), tree.Name("fixtures")), l.call.Span)
	}
	return lower.SkipIf(r.Lower(first), l.call.Span)
}

// parts are the arguments of a test or a group.
type parts struct {
	title, options, body *lower.Node
	// extra are what ava passes on to a macro.
	extra []*lower.Node
}

func partsOf(args []*lower.Node) (p parts) {
	if !isFunction(args[0]) && !args[0].Is("object") {
		p.title, args = args[0], args[1:]
	}
	at := slices.IndexFunc(args, isFunction)
	if at < 0 || at > 1 {
		at = slices.IndexFunc(args, func(arg *lower.Node) bool { return !arg.Is("object", "number") })
	}
	if at >= 0 {
		p.body, p.extra = args[at], args[at+1:]
	}
	if at != 0 && len(args) > 0 {
		p.options = args[0]
	} else if len(p.extra) == 1 && p.extra[0].Is("object") && isFunction(p.body) {
		p.options = p.extra[0]
	}
	return p
}

func (r *reader) declaration(c *chain, n *lower.Node) *tree.Node {
	return r.declared(c, n, partsOf(c.last().args()))
}

func (r *reader) declared(c *chain, n *lower.Node, p parts) *tree.Node {
	run := r.runnerOf(c)
	title, marks := r.Lower(p.title), slices.Concat(run.marks, r.optionMarks(p.options))
	if p.title == nil {
		title = tree.String(p.body.Get("name").Text())
	}
	if p.title == nil && p.body != nil && !isFunction(p.body) {
		title = tree.String(strings.Join(strings.Fields(strings.Trim(n.Get("arguments").Text(), "()")), " "))
	}
	for _, mark := range marks {
		mark.Walk(func(part *tree.Node) bool {
			if part.Line == 0 || part.Line != n.Line && (part.Start < n.Start || part.End > n.End) && part.Kind >= tree.KindBlock {
				part.Span = n.Span
			}
			return true
		})
	}
	if r.isGlobalRunner(n) {
		if r.inGlobalTest {
			marks = append(marks, tree.Skip().At(n.Span))
		}
		defer func(outer bool) { r.inGlobalTest = outer }(r.inGlobalTest)
		r.inGlobalTest = r.inGlobalTest || c.role == roleTest
	}
	defer r.open()()
	row, body := r.testBody(c.role, run, p)
	if p.body == nil {
		body = []*tree.Node{tree.Skip().At(n.Span)}
	}
	declared := c.declare(title, slices.Concat(marks, body)).At(n.Span)
	if run.table == nil {
		return declared
	}
	return tree.Each(tree.Name(rowName), r.rows(run.table), row, declared)
}

// isGlobalRunner reports whether a call starts from a name that nothing declares. The
// runners that supply those, such as mocha and jest, never run a test inside another.
func (r *reader) isGlobalRunner(n *lower.Node) bool {
	name := chainStart(n).Text()
	return globals[name].isRunner() && !slices.ContainsFunc(r.names, func(scope map[string]*chain) bool { return scope[name] != nil })
}

const rowName = "table row"

// testBody lowers the function of a test. For a table, row binds its parameters.
func (r *reader) testBody(kind role, run runner, p parts) (row *tree.Node, body []*tree.Node) {
	item := tree.Name(rowName)
	if !isFunction(p.body) {
		args := append([]*tree.Node{tree.Op("tester")}, r.List(p.extra)...)
		if run.table != nil {
			args = []*tree.Node{tree.Spread(tree.Op("arguments", item))}
		}
		return nil, []*tree.Node{tree.Call(r.Lower(p.body), args...)}
	}
	params := parametersOf(p.body)
	if run.table != nil {
		patterns := r.parameters(params)
		if !run.spreads {
			item = tree.List(item)
		} else if len(patterns) == 1 {
			item = tree.Op("arguments", item)
		}
		row = tree.Bind(tree.List(patterns...), item)
	} else if len(params) > 0 && kind == roleTest {
		r.declareTester(patternOf(params[0]))
	}
	if kind == roleTest {
		defer func(waits, planned bool) { r.waits, r.planned = waits, planned }(r.waits, r.planned)
		r.waits, r.planned = signalsEnd(p.body)
	}
	if len(params) > 1 && run.table == nil && len(p.extra) > 0 {
		return nil, []*tree.Node{tree.Call(r.Lower(p.body), append([]*tree.Node{tree.Op("tester")}, r.List(p.extra)...)...)}
	}
	if kind == roleTest && run.table == nil {
		body = requested(p.body)
	}
	return row, append(body, r.functionBody(p.body)...)
}

func (r *reader) declareTester(pattern *lower.Node) {
	tester := &chain{role: roleTester}
	switch {
	case pattern.Is("object_pattern"):
		for _, field := range pattern.Kids() {
			if name := field.Text(); name == "skip" || name == "expect" {
				r.declare(name, tester.property(name))
			} else {
				r.declarePattern(field, nil)
			}
		}
	case pattern.Text() != "assert" && !slices.Contains(endings, pattern.Text()):
		r.declarePattern(pattern, tester)
	}
}

// signalsEnd reports whether a test tells the runner when it has ended, and
// whether it counts its assertions.
func signalsEnd(function *lower.Node) (waits, planned bool) {
	text := function.Text()
	planned = strings.Contains(text, "expect.assertions(") || strings.Contains(text, "expect.hasAssertions(") || strings.Contains(text, ".plan(")
	for _, parameter := range parametersOf(function) {
		name := patternOf(parameter).Text()
		if strings.Count(text, name) == 2 && slices.ContainsFunc(function.Get("body").Kids(), func(n *lower.Node) bool { return n.Kid(0).Text() == name+"()" }) {
			continue // It ends without waiting for anything.
		}
		waits = waits || slices.Contains(endings, name) || strings.Contains(text, name+".end") || strings.Contains(text, " "+name+"()")
	}
	return waits || planned, planned
}

func (r *reader) optionMarks(options *lower.Node) []*tree.Node {
	if options == nil || options.Is("number") {
		return nil
	}
	lowered := r.Lower(options)
	option := func(name string) *tree.Node { return tree.Op("option", lowered, tree.String(name)) }
	skips := tree.Op("||", option("skip"), option("todo"), option("fails"), option("ignore"), option("expectFailure"))
	return []*tree.Node{lower.SkipIf(skips, options.Span), tree.If(option("only"), tree.Focus().At(options.Span), nil)}
}

// rows lowers a table, which may be a template with a heading.
func (r *reader) rows(call *lower.Node) *tree.Node {
	template := call.Get("arguments")
	if !template.Is("template_string") {
		return r.Lower(template.Kid(0))
	}
	heading, _, _ := strings.Cut(strings.Trim(template.Text(), "`"), "${")
	columns := strings.Fields(strings.ReplaceAll(heading, "|", " "))
	var rows []*tree.Node
	for cells := range slices.Chunk(template.All("template_substitution"), max(1, len(columns))) {
		var fields []*tree.Node
		for i, cell := range cells[:min(len(cells), len(columns))] {
			fields = append(fields, tree.Field(columns[i], r.Lower(cell)))
		}
		rows = append(rows, tree.Record("", fields...).At(tree.Span{Line: cells[0].Line, Start: cells[0].Start, End: cells[len(cells)-1].End}))
	}
	return tree.List(rows...)
}

func (r *reader) hook(c *chain) *tree.Node {
	args := c.last().args()
	if len(args) == 0 {
		return nil
	}
	function := args[0]
	if function.Is("string") && len(args) > 1 {
		function = args[1]
	}
	defer r.open()()
	_, body := r.testBody(roleTest, runner{}, parts{body: function})
	tree.Block(body...).Walk(func(n *tree.Node) bool {
		if n.Kind == tree.KindTest { // By now the runner has its list of tests.
			n.Kid(1).Kids = slices.Insert(n.Kid(1).Kids, 0, tree.Skip().At(n.Span))
		}
		return true
	})
	if c.role == roleAfter {
		return tree.After(body...)
	}
	return tree.Before(body...)
}
