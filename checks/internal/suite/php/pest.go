package php

import (
	"cmp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// pestCall lowers Pest's functions.
func pestCall(c *fluent.Call) *tree.Node {
	switch block := c.Block(); {
	case c.Is("expect") && len(c.Args) == 1:
		return pest.Expect(c.Args[0], c.Take())
	case c.Is("beforeEach", "beforeAll"):
		return tree.Before(append(modifiers(c.Take()), fluent.Body(cmp.Or(block, tree.Func("", nil)))...)...)
	case c.Is("afterEach", "afterAll") && block != nil:
		return tree.After(fluent.Body(block)...)
	case c.Is("dataset") && len(c.Args) == 2:
		return tree.Bind(tree.Name("dataset "+c.Args[0].Text), called(c.Args[1]))
	case c.Is("describe") && block != nil:
		return tree.Group(c.Args[0], append(modifiers(c.Take()), fluent.Body(block)...)...)
	case c.Is("test", "it", "todo") && len(c.Args) > 0:
		return pestTest(c)
	}
	return nil
}

// called is the value of something that may be given as a function.
func called(n *tree.Node) *tree.Node {
	if n.Is(tree.KindFunc) {
		return tree.Call(n)
	}
	return n
}

func pestTest(c *fluent.Call) *tree.Node {
	function, links := cmp.Or(c.Block(), tree.Func("", nil)), c.Take()
	body := fluent.Body(function)
	if c.Block() == nil && len(links) == 0 {
		body = []*tree.Node{tree.Skip().At(c.Span)}
	}
	var datasets []*tree.Node
	for i, link := range links {
		switch {
		case link.Is("throws"):
			body = []*tree.Node{lower.Raises(body, link.Arg(0), link.Arg(1)).At(link.Span)}
		case link.Is("fails"):
			body = append(body, tree.Skip().At(link.Span))
		case link.Is("with") && link.Arg(0).Is(tree.KindString):
			datasets = append(datasets, tree.Name("dataset "+link.Args[0].Text))
		case link.Is("with"):
			datasets = append(datasets, called(link.Arg(0)))
		case link.Is("expect") && c.Block() == nil && len(body) == 0:
			body = []*tree.Node{pest.Expect(called(link.Arg(0)), links[i+1:])}
		}
	}
	test := tree.Test(c.Args[0], append(modifiers(links), body...)...).At(c.Span)
	for i, dataset := range datasets {
		pattern := fluent.Pattern(function)
		if len(datasets) > 1 {
			pattern = function.Kid(0).Kid(i)
		}
		test = tree.Each(pattern, tree.Op("values", dataset), test).At(c.Span)
	}
	return test
}

// modifiers lowers the calls after a test that skip or focus it.
func modifiers(links []fluent.Link) []*tree.Node {
	var markers []*tree.Node
	for _, link := range links {
		switch {
		case link.Is("group"):
			for _, name := range link.Args {
				markers = append(markers, tree.Tag(name).At(link.Span))
			}
		case link.Is("only"):
			markers = append(markers, tree.Focus().At(link.Span))
		case link.Is("todo"), link.Is("skip") && len(link.Args) == 0:
			markers = append(markers, tree.Skip().At(link.Span))
		case link.Is("skip"):
			markers = append(markers, lower.SkipIf(called(link.Args[0]), link.Span))
		case strings.HasPrefix(link.Name, "skip"), strings.HasPrefix(link.Name, "onlyOn"):
			markers = append(markers, lower.SkipIf(tree.Op(link.Name, link.Args...), link.Span))
		}
	}
	return markers
}
