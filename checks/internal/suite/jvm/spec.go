package jvm

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/fluent"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// scopes open a test or a group of them, in the styles of Kotest and Spek.
var scopes = strings.Fields("test it should then expect scenario describe context given when and feature")

// spec lowers the calls that declare tests.
func (f *File) spec(c *fluent.Call) *tree.Node {
	if !f.Spec {
		return nil
	}
	name, block := strings.ToLower(c.Name), c.Block()
	var settings []*tree.Node
	if block == nil && len(c.Rest) > 0 && c.Rest[0].Is("config") {
		block, settings = c.Rest[0].Block(), c.Rest[0].Args
	}
	isScope := func(prefix string) bool {
		rest, found := strings.CutPrefix(name, prefix)
		return found && slices.Contains(scopes, rest) && len(c.Args) > 0 && !c.Args[0].Is(tree.KindFunc)
	}
	var markers []*tree.Node
	switch {
	case block == nil:
		return nil
	case c.Is("beforeTest", "beforeEach", "beforeSpec", "beforeAny", "beforeEachTest"):
		return tree.Before(fluent.Body(block)...)
	case c.Is("afterTest", "afterEach", "afterSpec", "afterAny", "afterEachTest"):
		return tree.After(fluent.Body(block)...)
	case c.Is("withData", "forAll"):
		rows := tree.List(lower.Positional(c.Args[:len(c.Args)-1])...)
		if len(rows.Kids) == 1 && c.Is("withData") {
			rows = tree.Op("values", rows.Kids[0])
		}
		return tree.Each(fluent.Pattern(block), rows, scope(tree.String(""), block))
	case isScope(""):
	case isScope("x"):
		markers = append(markers, tree.Skip().At(c.Span))
	case isScope("f"):
		markers = append(markers, tree.Focus().At(c.Span))
	default:
		return nil
	}
	c.Take()
	return scope(c.Args[0], block, append(markers, enabled(settings, c.Span)...)...)
}

// configured lowers "title".config(...) { } and "title" should { }.
func configured(c *fluent.Call) *tree.Node {
	return scope(c.Owner, c.Block(), enabled(c.Args, c.Span)...)
}

func enabled(settings []*tree.Node, at tree.Span) []*tree.Node {
	if condition := lower.Named(settings, "enabled", "enabledIf", "enabledOrReasonIf"); condition != nil {
		return []*tree.Node{lower.SkipIf(tree.Not(immediate(condition)), at)}
	}
	return nil
}

// scope lowers a test, or a group if it holds tests. The title may switch it off or focus it.
func scope(title, block *tree.Node, markers ...*tree.Node) *tree.Node {
	if rest, off := strings.CutPrefix(title.Text, "!"); off && title.Is(tree.KindString) {
		title, markers = tree.String(rest), append(markers, tree.Skip().At(title.Span))
	} else if rest, focused := strings.CutPrefix(title.Text, "f:"); focused {
		title, markers = tree.String(strings.TrimSpace(rest)), append(markers, tree.Focus().At(title.Span))
	}
	body := slices.Concat(markers, fluent.Body(block))
	if fluent.Holds(block, tree.KindTest) {
		return tree.Group(title, body...)
	}
	return tree.Test(title, body...)
}
