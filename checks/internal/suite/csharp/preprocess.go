package csharp

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// region is a branch of an #if. Its span is that of the directive, and it ends at stop.
type region struct {
	when *tree.Node
	tree.Span
	stop int32
}

var (
	directive = regexp.MustCompile(`^\s*#\s*(if|elif|else|endif|pragma|region|endregion|nullable|define|undef|warning|line)\b(.*?)(//.*)?\s*$`)
	// The grammar does not know the empty collection.
	emptyCollection = regexp.MustCompile(`(?:[(,=>:]\s|\(|return )(\[\])[,;)]`)
)

// preprocess blanks the directives, which the grammar reads only in some places,
// and unless alternatives is set, each branch of an #if but the first.
func preprocess(content []byte, alternatives bool) (mask []byte, regions []region) {
	type open struct {
		region  int
		earlier []*tree.Node
	}
	mask = bytes.Clone(content)
	var stack []open
	at := tree.Span{}
	for line := range bytes.Lines(mask) {
		at = tree.Span{Line: at.Line + 1, Start: at.End, End: at.End + int32(len(line))}
		var match [][]byte
		if bytes.IndexByte(line, '#') >= 0 {
			match = directive.FindSubmatch(line)
		}
		hidden := match != nil
		for _, each := range stack {
			hidden = hidden || !alternatives && len(each.earlier) > 1
		}
		if match != nil {
			keyword, top := string(match[1]), len(stack)-1
			if keyword == "if" {
				stack, top = append(stack, open{region: -1}), top+1
			}
			if isBranch := keyword == "if" || keyword == "elif" || keyword == "else"; top >= 0 && (isBranch || keyword == "endif") {
				if stack[top].region >= 0 {
					regions[stack[top].region].stop = at.Start
				}
				if own := symbols(string(match[2])); isBranch {
					regions = append(regions, region{when: lower.All(append([]*tree.Node{own}, stack[top].earlier...)...), Span: at})
					stack[top] = open{len(regions) - 1, append(stack[top].earlier, tree.Not(own))}
				} else {
					stack = stack[:top]
				}
			}
		}
		if hidden {
			copy(line, bytes.Repeat([]byte(" "), len(bytes.TrimRight(line, "\n"))))
		}
	}
	for _, match := range emptyCollection.FindAllSubmatchIndex(content, -1) {
		if mask[match[2]] == '[' {
			copy(mask[match[2]:], "__")
		}
	}
	return mask, regions
}

// symbols lowers the condition of a directive; none at all holds.
func symbols(text string) *tree.Node {
	text = strings.TrimSpace(text)
	for _, operator := range []string{"||", "&&"} {
		if left, right, found := strings.Cut(text, operator); found && !strings.Contains(text, "(") {
			return tree.Op(operator, symbols(left), symbols(right))
		}
	}
	switch {
	case text == "", text == "true", text == "false":
		return tree.Bool(text != "false")
	case text[0] == '!' && !strings.Contains(text, "("):
		return tree.Not(symbols(text[1:]))
	}
	return tree.Name("#" + text)
}

// around lists the regions that hold a node and not its outer node, which may be nil.
func (r *reader) around(n, outer *lower.Node) []region {
	var found []region
	for _, each := range r.regions {
		if n != nil && each.Start < n.Start && n.Start < each.stop && (outer == nil || outer.Start < each.Start) {
			found = append(found, each)
		}
	}
	return found
}
