package datafile

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// yaml gives a file of several documents as a list of them.
func (t *text) yaml() *tree.Node {
	all := &yaml.Node{Kind: yaml.SequenceNode}
	for documents := yaml.NewDecoder(bytes.NewReader(t.content)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil
		}
		all.Content = append(all.Content, document.Content...)
	}
	if len(all.Content) == 1 {
		all = all.Content[0]
	}
	return t.yamlValue(all, len(t.content), 0)
}

// offset is where a node starts. Its column counts characters.
func (t *text) offset(n *yaml.Node) int {
	at := t.starts[max(0, min(n.Line, len(t.starts))-1)]
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(t.content[at:])
		at += size
	}
	return at
}

// yamlValue lowers a node that reaches up to an offset, as YAML gives no ends.
func (t *text) yamlValue(n *yaml.Node, end, depth int) *tree.Node {
	if !t.admits(depth) {
		return nil
	}
	lowered := tree.String(n.Value)
	switch tag := n.ShortTag(); {
	case n.Kind == yaml.AliasNode:
		lowered = t.yamlValue(n.Alias, end, depth+1)
	case n.Kind == yaml.SequenceNode:
		lowered = tree.List(t.yamlParts(n, end, depth)...)
	case n.Kind == yaml.MappingNode:
		lowered = t.yamlRecord(n, end, depth)
	case tag == "!!null":
		lowered = tree.Nil()
	case tag == "!!bool":
		lowered = tree.Bool(strings.EqualFold(n.Value, "true"))
	case tag == "!!int", tag == "!!float":
		lowered = tree.Number(n.Value)
	}
	return lowered.At(t.span(t.offset(n), end))
}

func (t *text) yamlParts(n *yaml.Node, end, depth int) []*tree.Node {
	parts := make([]*tree.Node, len(n.Content))
	for i, part := range slices.Backward(n.Content) {
		if parts[i] = t.yamlValue(part, end, depth+1); parts[i] == nil {
			return nil
		}
		end = int(parts[i].Start)
	}
	return parts
}

func (t *text) yamlRecord(n *yaml.Node, end, depth int) *tree.Node {
	var merged, own []*tree.Node
	for pair := range slices.Chunk(t.yamlParts(n, end, depth), 2) {
		switch key, value := pair[0], pair[1]; {
		case key.Text != "<<":
			own = append(own, tree.Pair(key, value).At(t.span(int(key.Start), int(max(key.End, value.End)))))
		case value.Is(tree.KindList):
			for _, other := range slices.Backward(value.Kids) {
				merged = append(merged, other.Kids...)
			}
		default:
			merged = append(merged, value.Kids...)
		}
	}
	return record(append(slices.DeleteFunc(merged, func(field *tree.Node) bool { return !field.Is(tree.KindPair) }), own...))
}
