package document

import (
	"bytes"
	"regexp"

	"gopkg.in/yaml.v3"
)

func parseYAML(content []byte) (*Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(content, &root); err != nil {
		return nil, err
	}
	if len(root.Content) == 0 {
		return &Node{Kind: Map, Line: 1}, nil
	}
	var b budget
	node := b.fromYAML(root.Content[0])
	return node, b.err
}

func (b *budget) fromYAML(source *yaml.Node) *Node {
	node := &Node{Line: source.Line}
	if !b.enter() {
		return node
	}
	defer b.leave()
	switch source.Kind {
	case yaml.AliasNode:
		return b.fromYAML(source.Alias)
	case yaml.SequenceNode:
		node.Kind = List
		for _, item := range source.Content {
			node.Children = append(node.Children, b.fromYAML(item))
		}
	case yaml.MappingNode:
		node.Kind, node.Children = Map, b.yamlFields(source)
	default:
		if source.Tag != "!!null" {
			node.Text = source.Value
		}
		if source.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			node.Line++
		}
	}
	return node
}

// yamlFields resolves merge keys: a map's own keys win, then earlier merges.
func (b *budget) yamlFields(source *yaml.Node) []*Node {
	var fields, merged []*Node
	seen := map[string]bool{}
	for i := 0; i+1 < len(source.Content); i += 2 {
		key, value := source.Content[i].Value, b.fromYAML(source.Content[i+1])
		if key != "<<" {
			value.Key, seen[key] = key, true
			fields = append(fields, value)
			continue
		}
		for _, item := range value.Items() {
			merged = append(merged, item.Fields()...)
		}
	}
	for _, field := range merged {
		if !seen[field.Key] {
			seen[field.Key] = true
			fields = append(fields, field)
		}
	}
	return fields
}

var neonBareValue = regexp.MustCompile(`(?m)^(\s*(?:-|[\w.]+:) +)([%*@][^'\n]*)$`)

// parseNEON reads PHPStan's format, which is YAML but for tabs and for the
// characters that may start a bare value.
func parseNEON(content []byte) (*Node, error) {
	content = bytes.ReplaceAll(content, []byte("\t"), []byte("    "))
	return parseYAML(neonBareValue.ReplaceAll(content, []byte("$1'$2'")))
}
