package fluent

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Property is the part of a subject that a function, or the name of a bean's property, picks.
func Property(subject, picker *tree.Node) *tree.Node {
	if picker.Is(tree.KindCall) && picker.Kid(0).Dotted() == "from" {
		picker = picker.Kid(1)
	}
	if !picker.Is(tree.KindString) {
		return tree.Call(picker, subject)
	}
	for name := range strings.SplitSeq(picker.Text, ".") {
		first := min(1, len(name))
		subject = tree.Call(tree.Member(subject, "get"+strings.ToUpper(name[:first])+name[first:]))
	}
	return subject
}

// extracted is the subject after AssertJ's extracting. Only the matcher that
// follows tells whether the parts are those of one object or of each item.
func extracted(subject *tree.Node, pickers []*tree.Node, rest []Link) *tree.Node {
	pick := func(from *tree.Node) *tree.Node {
		if len(pickers) == 1 {
			return Property(from, pickers[0])
		}
		parts := tree.List()
		for _, picker := range pickers {
			parts.Kids = append(parts.Kids, Property(from, picker))
		}
		return parts
	}
	ofItems := slices.ContainsFunc(rest, func(next Link) bool {
		aboutItems := strings.HasPrefix(next.Name, "contains") || strings.HasPrefix(next.Name, "doesNotContain") || next.Is("allMatch", "allSatisfy")
		return aboutItems && (len(pickers) == 1 || next.Arg(0).Is(tree.KindList))
	})
	if !ofItems {
		return pick(subject)
	}
	item := tree.Name("·item")
	return tree.Op("mapped", subject, tree.Func("", []*tree.Node{item}, lower.Result(pick(item))))
}
