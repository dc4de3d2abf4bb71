package ruby

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var (
	groupWords = strings.Fields("describe context feature example_group")
	testWords  = strings.Fields("it specify example scenario test should its")
)

// structure lowers what declares groups, tests, hooks and fixtures.
func structure(c *fluent.Call) *tree.Node {
	block := c.Block()
	switch {
	case c.Is("require", "require_relative", "load") && c.Arg(0).Is(tree.KindString):
		return tree.Import("*", c.Args[0].Text, "")
	case c.Is("it_behaves_like", "it_should_behave_like", "include_examples", "include_context") && c.Arg(0) != nil:
		return inclusion(c)
	case block == nil:
		if slices.Contains(testWords, strings.TrimPrefix(c.Name, "x")) && c.Arg(0).Is(tree.KindString) && len(c.Rest) == 0 && !c.Is("test", "example") {
			return tree.Test(c.Args[0], tree.Skip().At(c.Span))
		}
		return nil
	case c.Is("before", "setup", "around", "background", "prepend_before"):
		return tree.Before(fluent.Body(block)...)
	case c.Is("after", "teardown"):
		return tree.After(fluent.Body(block)...)
	case c.Is("let", "let!", "subject", "subject!"):
		return fixture(c)
	case c.Is("shared_examples", "shared_examples_for", "shared_context") && len(c.Args) > 1:
		var body []*tree.Node
		for i, param := range block.Kid(0).Kids {
			name, given := fluent.Pattern(tree.Func("", []*tree.Node{param})).Text, argument(i)
			if param.Is(tree.KindPair) {
				given = tree.If(keywords(), tree.Op("option", keywords(), tree.String(name)), given)
			}
			body = append(body, tree.Fixture(name, given))
		}
		return tree.Template(c.Args[0].Text, append(body, fluent.Body(block)...)...)
	case c.Is("define_method") && len(c.Args) == 2 && strings.HasPrefix(cmp.Or(c.Args[0].Kid(0), c.Args[0]).Text, "test_"):
		return tree.Test(c.Args[0], fluent.Body(block)...)
	}
	return example(c, block)
}

func isConstant(n *tree.Node) bool {
	return (n.Is(tree.KindName) || n.Is(tree.KindMember)) && n.Text != "" && n.Text[0] >= 'A' && n.Text[0] <= 'Z'
}

// argument names what shared examples are given.
func argument(position int) *tree.Node { return tree.Name("·argument" + strconv.Itoa(position)) }

// keywords names the hash that shared examples are given last, or false.
func keywords() *tree.Node { return tree.Name("·keywords") }

func inclusion(c *fluent.Call) *tree.Node {
	body := []*tree.Node{tree.Include(tree.Name(c.Args[0].Text))}
	for i, arg := range gathered(c.Args[1:]) {
		if arg == c.Block() {
			body = append(body, fluent.Body(arg)...)
		} else {
			body = slices.Insert(body, 0, tree.Bind(argument(i), arg))
		}
	}
	if len(c.Args) > 1 {
		named := tree.Bool(false)
		if pairs := slices.DeleteFunc(slices.Clone(c.Args), func(arg *tree.Node) bool { return !arg.Is(tree.KindPair) }); len(pairs) > 0 {
			named = tree.Record("", pairs...)
		}
		body = slices.Insert(body, 0, tree.Bind(keywords(), named))
	}
	if c.Is("include_context") || c.Is("include_examples") && len(c.Args) == 1 {
		return lower.Several(body...)
	}
	return tree.Group(c.Args[0], body...)
}

func fixture(c *fluent.Call) *tree.Node {
	name, body := "subject", fluent.Body(c.Block())
	if c.Arg(0).Is(tree.KindString) {
		name = c.Args[0].Text
	}
	if len(body) > 0 {
		body[len(body)-1] = lower.Result(lower.Last(body))
	}
	all := []*tree.Node{tree.Fixture(name, body...)}
	if strings.HasPrefix(c.Name, "subject") && name != "subject" {
		all = append(all, tree.Fixture("subject", tree.Name(name)))
	}
	if strings.HasSuffix(c.Name, "!") {
		all = append(all, tree.Before(tree.Name(name)))
	}
	return lower.Several(all...)
}

// example lowers a group or a test, whose name may be prefixed to skip or focus it.
func example(c *fluent.Call, block *tree.Node) *tree.Node {
	name, markers := c.Name, metadata(c)
	isWord := func(word string) bool { return slices.Contains(groupWords, word) || slices.Contains(testWords, word) }
	switch {
	case name == "skip" && len(c.Args) > 1, name == "pending" && len(c.Args) > 1:
		name, markers = "it", append(markers, tree.Skip().At(c.Span))
	case name == "focus":
		name, markers = "it", append(markers, tree.Focus().At(c.Span))
	case isWord(name):
	case name[0] == 'x' && isWord(name[1:]):
		name, markers = name[1:], append(markers, tree.Skip().At(c.Span))
	case name[0] == 'f' && isWord(name[1:]):
		name, markers = name[1:], append(markers, tree.Focus().At(c.Span))
	default:
		return nil
	}
	title, body := c.Args[0], slices.Concat(markers, fluent.Body(block))
	switch {
	case title == block:
		title = tree.String("")
	case name == "its":
		body = slices.Insert(body, 0, tree.Bind(tree.Name("subject"), tree.Call(tree.Member(tree.Name("subject"), title.Text))))
	case isConstant(title):
		described := []*tree.Node{tree.Fixture("described_class", title)}
		if c.Owner != nil || !fluent.Holds(block, tree.KindFixture) {
			described = append(described, tree.Fixture("subject", lower.Result(tree.Call(tree.Member(title, "new")))))
		}
		title, body = tree.String(title.Dotted()), append(described, body...)
	}
	if slices.Contains(groupWords, name) {
		return tree.Group(title, body...)
	}
	return tree.Test(title, body...)
}

// metadata lowers the tags after a title.
func metadata(c *fluent.Call) []*tree.Node {
	var markers []*tree.Node
	for _, arg := range c.Args[1:] {
		key, value := arg, tree.Bool(true)
		if arg.Is(tree.KindPair) {
			key, value = arg.Kid(0), arg.Kid(1)
		}
		if !key.Is(tree.KindString) {
			continue
		}
		switch key.Text {
		case "skip", "pending", "unless":
			markers = append(markers, lower.SkipIf(value, arg.Span))
		case "if":
			markers = append(markers, lower.SkipIf(tree.Not(value), arg.Span))
		case "focus":
			markers = append(markers, tree.If(value, tree.Focus().At(arg.Span), nil))
		default:
			markers = append(markers, tree.If(value, tree.Tag(key).At(arg.Span), nil))
		}
	}
	return markers
}
