package javascript

import "github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"

// objectCall lowers the functions of Object that build or write to one, or returns nil.
func objectCall(path string, args []*tree.Node) *tree.Node {
	switch {
	case path == "Object.assign" && argument(args, 0).Is(tree.KindRecord):
		merged := tree.Record("")
		for _, part := range args {
			merged.Kids = append(merged.Kids, tree.Spread(part))
		}
		return merged
	case path == "Object.assign" && len(args) == 2 && args[0].Is(tree.KindName) && args[1].Is(tree.KindRecord) && !args[1].Holds(tree.KindSpread, tree.KindFunc):
		var writes []*tree.Node
		for _, field := range args[1].Kids {
			writes = append(writes, tree.Assign(tree.Index(args[0], field.Kid(0)), field.Kid(1)))
		}
		return tree.Block(append(writes, args[0])...)
	case path == "Object.defineProperty" && len(args) == 3 && args[2].Kid(0).Kid(0).Is(tree.KindString) && args[2].Kid(0).Kid(0).Text == "value" && args[0].Is(tree.KindName):
		return tree.Assign(tree.Index(args[0], args[1]), args[2].Kid(0).Kid(1))
	}
	return nil
}
