package document

import (
	"fmt"
	"regexp"
	"strings"
)

var trailingComment = regexp.MustCompile(`\s+[#;](\s.*)?$`)

// parseINI reads INI and properties files. A section "a:b" nests b in a. A
// value keeps one line of text for each line of the file that it spans.
func parseINI(content []byte) (*Node, error) {
	root := &Node{Kind: Map, Line: 1}
	section := root
	var value *Node
	var lines []string
	finish := func() {
		if value != nil {
			value.Text = strings.TrimRight(strings.Join(lines, "\n"), "\n")
		}
		value = nil
	}
	keyIndent, continued := 0, false
	for i, raw := range strings.Split(string(content), "\n") {
		line := trailingComment.ReplaceAllString(strings.TrimSpace(raw), "")
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
			lines = append(lines, "")
		case value != nil && (indent > keyIndent || continued):
			lines = append(lines, line)
		case line[0] == '[':
			finish()
			end := strings.LastIndexByte(line, ']')
			if end < 0 {
				return nil, fmt.Errorf("line %d: the section's name has no closing bracket", i+1)
			}
			section = root.descend(i+1, strings.SplitN(line[1:end], ":", 2)...)
		default:
			finish()
			key, text := line, ""
			if at := strings.IndexAny(line, "=:"); at >= 0 {
				key, text = strings.TrimSpace(line[:at]), strings.TrimSpace(line[at+1:])
			}
			value, lines, keyIndent = &Node{Key: key, Line: i + 1, Packed: true}, []string{text}, indent
			section.Children = append(section.Children, value)
		}
		continued = strings.HasSuffix(line, `\`)
	}
	finish()
	return root, nil
}

// parseLines reads a file of one entry a line, such as an ignore file, as a
// list under the key "lines".
func parseLines(content []byte) *Node {
	list := &Node{Kind: List, Key: "lines", Line: 1}
	for i, line := range strings.Split(string(content), "\n") {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			list.Children = append(list.Children, &Node{Text: line, Line: i + 1})
		}
	}
	return &Node{Kind: Map, Line: 1, Children: []*Node{list}}
}
