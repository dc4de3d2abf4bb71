package delta

import (
	"maps"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/datafile"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// declarations is what a file offers to others, by name. Hooks have the name "".
type declarations map[string][]*tree.Node

func declarationsOf(body []*tree.Node) declarations {
	found := declarations{}
	for _, n := range body {
		switch {
		case n == nil:
		case n.Kind == tree.KindHook, n.Kind == tree.KindMock:
			found[""] = append(found[""], n)
		case n.Kind == tree.KindImport && datafile.HasFormat(n.Kid(0).Text):
			found[n.Text] = append(found[n.Text], n)
		case n.Kind == tree.KindBind, n.Kind == tree.KindAssign:
			if name := n.Kid(0).Dotted(); name != "" {
				found[name] = append(found[name], n)
			}
		case n.Text != "" && (n.Kind == tree.KindFunc || n.Kind == tree.KindFixture || n.Kind == tree.KindGroup):
			name := n.Text[strings.LastIndexByte(n.Text, '.')+1:]
			found[name] = append(found[name], n)
		}
	}
	for _, n := range body {
		if title := n.Kid(0); n.Is(tree.KindTest) && title != nil && title.Text != "" {
			delete(found, title.Text)
		}
	}
	return found
}

// changedHelpers lists the declarations that differ, and those that use them.
func changedHelpers(before, after declarations, data changedData) []string {
	changed := map[string]bool{}
	for name, nodes := range before {
		if hashNodes(nodes) != hashNodes(after[name]) || data.isNamedBy(nodes) {
			changed[name] = true
		}
	}
	if len(before[""]) != len(after[""]) {
		changed[""] = true
	}
	if len(changed) == 0 {
		return nil
	}
	users := map[string][]string{}
	for name, nodes := range after {
		tree.Block(nodes...).Walk(func(n *tree.Node) bool {
			if (n.Kind == tree.KindName || n.Kind == tree.KindMember) && n.Text != "" {
				users[n.Text] = append(users[n.Text], name)
			}
			return true
		})
	}
	names := slices.Collect(maps.Keys(changed))
	for i := 0; i < len(names); i++ {
		for _, user := range users[names[i]] {
			if !changed[user] {
				changed[user], names = true, append(names, user)
			}
		}
	}
	return names
}

func hashNodes(nodes []*tree.Node) (hash uint64) {
	for _, n := range nodes {
		if hash++; n != nil {
			hash = suite.Mix(suite.Mix(hash+uint64(n.Kind), suite.HashText(n.Text)), hashNodes(n.Kids))
		}
	}
	return hash
}
