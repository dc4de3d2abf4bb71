// Package document reads configuration of any format into one kind of tree.
package document

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

// Limits on one document. Past them, it is refused and not read in part.
const (
	MaxBytes = 1 << 20
	maxDepth = 100
	maxNodes = 200_000
)

var (
	errTooDeep = fmt.Errorf("it nests deeper than %d levels", maxDepth)
	errTooMany = fmt.Errorf("it expands to more than %d values", maxNodes)
)

// Kind is the shape of a node.
type Kind int

// The shapes.
const (
	Scalar Kind = iota
	Map
	List
	// Computed is an expression whose value only running the file would give.
	Computed
)

// Node is one value. Its methods accept a nil receiver, as a missing value.
type Node struct {
	Kind Kind
	// Key is the node's name in its parent map. Keys may repeat.
	Key  string
	Text string
	Line int
	// Origin is the file that Line is in, when it is an imported one.
	Origin string
	// Packed says that Text may hold a list, in a format that has none.
	Packed   bool
	Children []*Node
}

// Get follows keys through maps. Of repeated keys, the last one wins.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		var found *Node
		for _, child := range n.Fields() {
			if child.Key == key {
				found = child
			}
		}
		n = found
	}
	return n
}

// Fields returns the children of a map.
func (n *Node) Fields() []*Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	return n.Children
}

// Items returns the children of a list, or else the node alone.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List:
		return n.Children
	}
	return []*Node{n}
}

// Value returns the text of a scalar or of a computed value.
func (n *Node) Value() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Values returns the texts among Items.
func (n *Node) Values() []string {
	var values []string
	for _, item := range n.Items() {
		if item.Text != "" {
			values = append(values, item.Text)
		}
	}
	return values
}

func (n *Node) named(key string) *Node {
	renamed := *n
	renamed.Key = key
	return &renamed
}

// descend returns the map at keys, making what is missing. Within a list it
// takes the last item.
func (n *Node) descend(line int, keys ...string) *Node {
	for _, key := range keys {
		child := n.Get(key)
		if child != nil && child.Kind == List && len(child.Children) > 0 {
			child = child.Children[len(child.Children)-1]
		}
		if child == nil || child.Kind != Map {
			child = &Node{Kind: Map, Key: key, Line: line}
			n.Children = append(n.Children, child)
		}
		n = child
	}
	return n
}

// budget bounds the work of building one tree, references expanded.
type budget struct {
	depth, nodes int
	err          error
}

// enter reports whether another node may be built. If so, call leave after it.
func (b *budget) enter() bool {
	b.nodes++
	switch {
	case b.err != nil:
	case b.depth >= maxDepth:
		b.err = errTooDeep
	case b.nodes > maxNodes:
		b.err = errTooMany
	default:
		b.depth++
	}
	return b.err == nil
}

func (b *budget) leave() { b.depth-- }

// Reader returns the content of a file by its path in the repository.
type Reader func(name string) ([]byte, error)

// Load reads and parses a file, in the format that its name implies. It calls
// read again for the local modules that a JavaScript file imports.
func Load(ctx context.Context, name string, read Reader) (*Node, error) {
	content, err := Text(name, read)
	if err != nil {
		return nil, err
	}
	base := strings.TrimSuffix(strings.ToLower(path.Base(name)), ".dist")
	switch path.Ext(base) {
	case ".json", ".jsonc", ".json5":
		return parseJSON(ctx, content)
	case ".yml", ".yaml", ".clang-tidy":
		return parseYAML(content)
	case ".neon":
		return parseNEON(content)
	case ".toml", ".conf":
		return parseTOML(content)
	case ".ini", ".cfg", ".properties", ".coveragerc", ".flake8", ".pylintrc", ".editorconfig",
		".globalconfig", ".bandit", ".npmrc", ".shellcheckrc":
		return parseINI(content)
	case ".xml", ".csproj", ".props", ".targets", ".runsettings", ".ruleset":
		return parseXML(content)
	case ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts":
		return parseModule(ctx, name, content, read, &budget{})
	case ".gradle", ".kts":
		return parseGradle(content)
	case ".rb", ".rake", ".simplecov":
		return parseProgram(ctx, syntax.Ruby, content)
	case ".py":
		return parseProgram(ctx, syntax.Python, content)
	}
	return parseBare(ctx, base, content)
}

// parseBare reads a file whose name has no telling extension.
func parseBare(ctx context.Context, base string, content []byte) (*Node, error) {
	switch {
	case base == "rakefile":
		return parseProgram(ctx, syntax.Ruby, content)
	case base == "pylintrc":
		return parseINI(content)
	case !strings.HasSuffix(base, "rc") && base != ".yamllint":
		return parseLines(content), nil
	}
	if root, err := parseJSON(ctx, content); err == nil {
		return root, nil
	}
	return parseYAML(content)
}

// Text reads a file that is within the size limit.
func Text(name string, read Reader) ([]byte, error) {
	content, err := read(name)
	if len(content) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %d bytes", MaxBytes)
	}
	return content, err
}
