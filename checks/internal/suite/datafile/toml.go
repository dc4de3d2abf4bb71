package datafile

import (
	"bytes"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (t *text) toml() *tree.Node {
	root := tree.Record("")
	table := root
	var parser unstable.Parser
	parser.Reset(t.content)
	for parser.NextExpression() {
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			t.tomlAssign(table, expression, 0)
			continue
		}
		entry := t.tomlField(root, expression)
		start := t.starts[entry.Line-1]
		t.endTable(table, start)
		if table = entry.Kid(1); expression.Kind == unstable.ArrayTable {
			list := table
			table = tree.Record("")
			list.Kind, list.Plain, list.Kids = tree.KindList, false, append(list.Kids, table)
		}
		table.At(t.span(start, len(t.content)))
	}
	if parser.Error() != nil {
		return nil
	}
	t.endTable(table, len(t.content))
	root.Walk(func(n *tree.Node) bool {
		if value := n.Kid(1); n.Kind == tree.KindPair && value.Is(tree.KindRecord) && value.Line > 0 {
			n.Span = value.Span
		}
		return true
	})
	return root
}

func (t *text) endTable(table *tree.Node, end int) { table.At(t.span(int(table.Start), end)) }

// tomlField finds or makes the field that a dotted key names, and places it at the key's line.
func (t *text) tomlField(table *tree.Node, expression *unstable.Node) *tree.Node {
	field := tree.Field("", table)
	for keys, depth := expression.Key(), 0; keys.Next() && t.admits(depth); depth++ {
		if table = field.Kid(1); table.Is(tree.KindList) && len(table.Kids) > 0 {
			table = table.Kids[len(table.Kids)-1]
		}
		field = fieldOf(table, string(keys.Node().Data))
		start := int(keys.Node().Raw.Offset)
		line, _, _ := bytes.Cut(t.content[start:], []byte("\n"))
		field.At(t.span(start, start+len(line)))
	}
	field.Line = max(field.Line, 1)
	return field
}

func fieldOf(table *tree.Node, key string) *tree.Node {
	for _, field := range table.Kids {
		if field.Is(tree.KindPair) && field.Kid(0).Text == key {
			return field
		}
	}
	table.Kids = append(table.Kids, tree.Field(key, tree.Record("")))
	return table.Kids[len(table.Kids)-1]
}

func (t *text) tomlAssign(table *tree.Node, pair *unstable.Node, depth int) *tree.Node {
	field := t.tomlField(table, pair)
	field.Kids[1] = t.tomlValue(pair.Value(), depth+1)
	return field
}

func (t *text) tomlValue(n *unstable.Node, depth int) *tree.Node {
	lowered := tree.String(string(n.Data))
	if !t.admits(depth) {
		return lowered
	}
	var last *tree.Node
	switch n.Kind {
	case unstable.Bool:
		lowered.Kind = tree.KindBool
	case unstable.Integer, unstable.Float:
		lowered.Kind = tree.KindNumber
	case unstable.Array:
		lowered = tree.List()
		for items := n.Children(); items.Next(); {
			last = t.tomlValue(items.Node(), depth+1)
			lowered.Kids = append(lowered.Kids, last)
		}
	case unstable.InlineTable:
		lowered = tree.Record("")
		for pairs := n.Children(); pairs.Next(); {
			last = t.tomlAssign(lowered, pairs.Node(), depth)
		}
	default:
	}
	if last != nil {
		return lowered.At(t.span(int(lowered.Kids[0].Start), int(last.End)))
	}
	return lowered.At(t.span(int(n.Raw.Offset), int(n.Raw.Offset+n.Raw.Length)))
}
