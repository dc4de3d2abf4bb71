package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	// MaxFileBytes bounds a document.
	MaxFileBytes = 1 << 20
	maxNodes     = 200_000
	maxDepth     = 64
)

var (
	yamlFault  = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	quotedText = regexp.MustCompile(`'[^']{2,}' `)
)

// SyntaxError is a fault at a line of a document.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Fault makes an error at a node. The message must not quote the document.
func Fault(node *yaml.Node, format string, args ...any) error {
	return &SyntaxError{node.Line, fmt.Sprintf(format, args...)}
}

// ReadDocument parses one YAML or JSON document and resolves its aliases.
func ReadDocument(text []byte) (*yaml.Node, error) {
	if len(text) > MaxFileBytes {
		return nil, &SyntaxError{1, "the file is larger than 1 MiB; split it"}
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, &SyntaxError{1, "the file is empty"}
	}
	if err == nil {
		if err = decoder.Decode(&second); err == nil && second.Content[0].ShortTag() != "!!null" {
			return nil, Fault(&second, "a second document begins here; give it a file of its own")
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		line := 1
		if where := yamlFault.FindStringSubmatch(err.Error()); where != nil && where[1] != "" {
			line, _ = strconv.Atoi(where[1])
		}
		return nil, &SyntaxError{line, "not valid YAML: " + quotedText.ReplaceAllString(yamlFault.ReplaceAllString(err.Error(), ""), "") + pasteHint(text)}
	}
	budget := maxNodes
	err = resolveAliases(&document, 0, &budget)
	return document.Content[0], err
}

func resolveAliases(node *yaml.Node, depth int, budget *int) error {
	if *budget--; *budget < 0 || depth > maxDepth {
		return Fault(node, "the document is too deep, or too large once its aliases are expanded")
	}
	for i, child := range node.Content {
		if child.Alias != nil {
			node.Content[i] = child.Alias
		}
		if err := resolveAliases(node.Content[i], depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// Fields reads a mapping whose keys must be among those allowed.
func Fields(node *yaml.Node, what string, allowed ...string) (map[string]*yaml.Node, error) {
	fields := map[string]*yaml.Node{}
	return fields, eachPair(node, what, func(key, value *yaml.Node) error {
		if !slices.Contains(allowed, key.Value) {
			return Fault(key, "unknown key in %s; the keys are %s", what, strings.Join(allowed, ", "))
		}
		fields[key.Value] = value
		return nil
	})
}

// eachPair visits a mapping. A nil node is an empty one.
func eachPair(node *yaml.Node, what string, visit func(key, value *yaml.Node) error) error {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return Fault(node, "%s must be a set of `key: value` pairs", what)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Kind != yaml.ScalarNode || seen[pair[0].Value] {
			return Fault(pair[0], "a key in %s is repeated, or is not text", what)
		}
		seen[pair[0].Value] = true
		if err := visit(pair[0], pair[1]); err != nil {
			return err
		}
	}
	return nil
}

// Scalar reads a piece of text. A nil node gives "".
func Scalar(node *yaml.Node, what string) (string, error) {
	switch {
	case node == nil || node.ShortTag() == "!!null":
		return "", nil
	case isBarePlaceholder(node):
		return "{" + node.Content[0].Value + "}", nil
	case node.Kind != yaml.ScalarNode:
		return "", Fault(node, "%s must be text; quote it if it holds \": \" or starts with a bracket", what)
	}
	return node.Value, nil
}

// isBarePlaceholder spots an unquoted {name}, which YAML reads as a mapping.
func isBarePlaceholder(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode && node.Style&yaml.FlowStyle != 0 && len(node.Content) == 2 &&
		node.Content[1].ShortTag() == "!!null" && node.Content[1].Value == ""
}

func toValue(node *yaml.Node) (Value, error) {
	switch {
	case isBarePlaceholder(node):
		return Scalar(node, "a placeholder")
	case node.Kind == yaml.SequenceNode:
		list := make([]Value, len(node.Content))
		for i, item := range node.Content {
			var err error
			if list[i], err = toValue(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	case node.Kind == yaml.MappingNode:
		object := map[string]Value{}
		return object, eachPair(node, "an object", func(key, value *yaml.Node) (err error) {
			object[key.Value], err = toValue(value)
			return err
		})
	}
	switch node.ShortTag() {
	case "!!null":
		return nil, nil
	case "!!bool":
		return strings.EqualFold(node.Value, "true"), nil
	case "!!int", "!!float":
		number, _ := DecodeJSON([]byte(node.Value))
		if _, ok := number.(json.Number); !ok {
			return nil, Fault(node, "JSON has no such number; write it in plain decimal, or quote it")
		}
		return number, nil
	}
	return node.Value, nil
}

// pasteHint names a fault that comes with pasted text and is hard to see.
func pasteHint(content []byte) string {
	switch text := "\n" + string(content); {
	case strings.Contains(text, "\n```"):
		return "; remove the Markdown fence (```) around it"
	case strings.Contains(text, "\n\t"):
		return "; indent with spaces, not tabs"
	case strings.Contains(text, "\u00a0"):
		return "; replace its no-break spaces with plain ones"
	default:
		return ""
	}
}
