package javascript

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// chainers are the words that Cypress adds to chai, by the matchers that mean the same.
var chainers = map[string]string{
	"visible": "toBeVisible", "hidden": "toBeHidden", "enabled": "toBeEnabled", "disabled": "toBeDisabled", "checked": "toBeChecked",
	"focus": "toHaveFocus", "focused": "toHaveFocus", "text": "toHaveText", "value": "toHaveValue", "class": "toHaveClass",
	"attr": "toHaveAttribute", "css": "toHaveCSS", "prop": "toHaveJSProperty",
}

const yieldedName = "the yielded subject"

// isCypress reports whether an expression is a chain of commands.
func isCypress(n *lower.Node) bool { return chainStart(n).Text() == "cy" }

// cypressCommand lowers the commands that assert or pick a part of their subject, or returns nil.
func cypressCommand(n *lower.Node, owner *tree.Node, name string, args []*tree.Node) *tree.Node {
	first, subject := argument(args, 0), tree.Name(yieldedName)
	place := n.Get("function/property").Span
	place.End = n.End
	switch isText := first.Is(tree.KindString); {
	case (name == "should" || name == "and") && isText:
		return tree.Block(slices.Concat([]*tree.Node{tree.Bind(subject, owner)}, should(first.Text, args[1:], place), []*tree.Node{subject})...)
	case (name == "should" || name == "and") && first != nil:
		return tree.Block(tree.Bind(subject, owner), tree.Call(first, subject), subject)
	case name == "its" && isText:
		return propertyAt(owner, first)
	case name == "invoke" && isText && first.Text == "text":
		return tree.Member(owner, "textContent")
	case name == "wrap" && owner.Dotted() == "cy":
		return first
	case name == "contains" && owner.Dotted() != "cy" && len(args) == 1 && n.Parent().Is("expression_statement"):
		return tree.Block(append([]*tree.Node{tree.Bind(subject, owner)}, should("contain", args, place)...)...)
	case name == "contains" && n.Parent().Is("expression_statement"):
		return tree.Assert(tree.Op("!=", tree.Call(tree.Member(owner, name), args...), tree.Nil())).At(n.Span)
	}
	return nil
}

func should(chainer string, args []*tree.Node, place tree.Span) []*tree.Node {
	e := &expectation{subject: tree.Name(yieldedName), place: place}
	words := strings.Split(chainer, ".")
	last := words[len(words)-1]
	for _, word := range words[:len(words)-1] {
		e.follow(word, nil, false, false)
	}
	switch {
	case last == "text" && e.includes:
		last = "contain"
	case last == "value" && e.includes:
		e.subject, last = tree.Member(e.subject, "value"), "contain"
	case chainers[last] != "":
		e.match(chainers[last], args, true)
		return e.body
	}
	e.follow(last, args, len(args) > 0, true)
	return e.body
}
