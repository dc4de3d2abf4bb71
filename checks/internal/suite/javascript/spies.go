package javascript

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// callPositions are sinon's names for calls.
var callPositions = map[string]string{"firstCall": "0", "secondCall": "1", "thirdCall": "2", "lastCall": "-1"}

// recordedCalls lowers a read of a mock's calls, or of the arguments of one, or returns nil.
func recordedCalls(owner *tree.Node, name string) *tree.Node {
	isMock := owner.Is(tree.KindMember) && owner.Text == "mock"
	switch {
	case isMock && name == "calls":
		return tree.Op("calls", owner.Kid(0))
	case isMock && name == "lastCall":
		return tree.Index(tree.Op("calls", owner.Kid(0)), tree.Number("-1"))
	case name != "args":
	case owner.Is(tree.KindMember) && callPositions[owner.Text] != "":
		return tree.Index(tree.Op("calls", owner.Kid(0)), tree.Number(callPositions[owner.Text]))
	case isMethodCall(owner, "getCall") && len(owner.Kids) == 2:
		return tree.Index(tree.Op("calls", owner.Kid(0).Kid(0)), owner.Kid(1))
	}
	return nil
}

// markUnwired marks a stand-in whose variable is only ever reset and checked.
func markUnwired(value *tree.Node, variable *lower.Node) {
	made := stubIn(value)
	if made == nil || !made.Kid(0).Is(tree.KindName) || !variable.Is("identifier") {
		return
	}
	name, scope := variable.Text(), variable
	for scope.Parent() != nil && !declares(scope, name) {
		scope = scope.Parent()
	}
	wired := !declares(scope, name) || scope.Parent() == nil && !strings.Contains(scope.Text(), "expect("+name)
	scope.Walk(func(n *lower.Node) bool {
		wired = wired || n.Is("identifier", "shorthand_property_identifier") && n.Text() == name && !isBookkeeping(n)
		return !wired
	})
	if !wired {
		made.Kids = append(made.Kids, tree.Op("unwired"))
	}
}

func declares(block *lower.Node, name string) bool {
	return block.Is("statement_block", "program") && slices.ContainsFunc(block.Kids(), func(statement *lower.Node) bool {
		return statement.Is("lexical_declaration", "variable_declaration") &&
			slices.ContainsFunc(statement.Kids(), func(declarator *lower.Node) bool { return declarator.Get("name").Text() == name })
	})
}

// isBookkeeping reports whether a use of a mock's variable hands it to nothing.
func isBookkeeping(use *lower.Node) bool {
	parent := use.Parent()
	switch use.Role() {
	case "name", "left":
		return parent.Is("variable_declarator", "assignment_expression")
	case "object":
		member := parent.Get("property").Text()
		return member == "mock" || properties[member] != "" || parent.Parent().Parent().Is("expression_statement") && (strings.HasPrefix(member, "mock") || strings.HasPrefix(member, "reset"))
	}
	callee := parent.Parent().Get("function").Text()
	return parent.Is("arguments") && (callee == "expect" || strings.HasPrefix(callee, "sinon.assert."))
}
