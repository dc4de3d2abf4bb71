package javascript

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// elementCall reads what a test asks of an element as the matchers do, or returns nil.
func (r *reader) elementCall(owner *tree.Node, name string, args []*tree.Node) *tree.Node {
	switch first := argument(args, 0); {
	case r.playwright && first != nil && (name == "locator" || strings.HasPrefix(name, "getBy")):
		// How an element is found is not what is checked of it.
		return tree.Call(tree.Member(owner, "locator"), tree.Op(name, args...))
	case r.playwright && first == nil:
		return locatorMethods.Expand(name, owner)
	case name == "hasAttribute" && first.Is(tree.KindString) && elementStates[first.Text]:
		return tree.Member(owner, first.Text)
	case name == "hasAttribute":
		return matchers.Expand("toHaveAnyAttribute", owner, first)
	case name == "contains" && owner.Is(tree.KindMember) && owner.Text == "classList":
		return matchers.Expand("toHaveClass", owner.Kid(0), first)
	}
	return nil
}
