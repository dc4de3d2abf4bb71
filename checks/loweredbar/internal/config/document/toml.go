package document

import (
	"fmt"
	"sort"

	"github.com/pelletier/go-toml/v2/unstable"
)

type tomlReader struct {
	budget
	newlines []int
}

func parseTOML(content []byte) (*Node, error) {
	var r tomlReader
	for offset, c := range content {
		if c == '\n' {
			r.newlines = append(r.newlines, offset)
		}
	}
	root := &Node{Kind: Map, Line: 1}
	table := root
	var parser unstable.Parser
	parser.Reset(content)
	for r.err == nil && parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.Table:
			keys, line := r.keys(expression)
			table = root.descend(line, keys...)
		case unstable.ArrayTable:
			keys, line := r.keys(expression)
			parent, name := root.descend(line, keys[:len(keys)-1]...), keys[len(keys)-1]
			list := parent.Get(name)
			if list == nil {
				list = &Node{Kind: List, Key: name, Line: line}
				parent.Children = append(parent.Children, list)
			}
			table = &Node{Kind: Map, Line: line}
			list.Children = append(list.Children, table)
		case unstable.KeyValue:
			r.assign(table, expression)
		}
	}
	if err := parser.Error(); err != nil {
		return nil, fmt.Errorf("toml: %w", err)
	}
	return root, r.err
}

func (r *tomlReader) line(node *unstable.Node) int {
	return 1 + sort.SearchInts(r.newlines, int(node.Raw.Offset))
}

func (r *tomlReader) keys(expression *unstable.Node) (keys []string, line int) {
	for parts := expression.Key(); parts.Next(); {
		keys, line = append(keys, string(parts.Node().Data)), r.line(parts.Node())
	}
	if len(keys) > maxDepth {
		r.err = errTooDeep
	}
	return keys, line
}

func (r *tomlReader) assign(table *Node, pair *unstable.Node) {
	keys, line := r.keys(pair)
	parent := table.descend(line, keys[:len(keys)-1]...)
	parent.Children = append(parent.Children, r.value(pair.Value(), line).named(keys[len(keys)-1]))
}

func (r *tomlReader) value(source *unstable.Node, line int) *Node {
	node := &Node{Line: max(line, r.line(source))}
	if !r.enter() {
		return node
	}
	defer r.leave()
	switch source.Kind {
	case unstable.Array:
		node.Kind = List
		for items := source.Children(); items.Next(); {
			node.Children = append(node.Children, r.value(items.Node(), line))
		}
	case unstable.InlineTable:
		node.Kind = Map
		for pairs := source.Children(); pairs.Next(); {
			r.assign(node, pairs.Node())
		}
	default:
		node.Text = string(source.Data)
	}
	return node
}
