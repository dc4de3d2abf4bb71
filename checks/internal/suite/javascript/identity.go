package javascript

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// byIdentity lists the assertions that compare objects as === does.
var byIdentity = []string{"toBe", "equal", "equals", "eq", "strictEqual", "is", "ok", ""}

// withIdentity marks an equality that asks for the very object in a variable.
func withIdentity(name string, condition *tree.Node) *tree.Node {
	if condition.Is(tree.KindOp) && condition.Text == "==" && slices.Contains(byIdentity, name) && condition.Kid(1).Dotted() != "" {
		return tree.Op("same", condition.Kids...)
	}
	return condition
}
