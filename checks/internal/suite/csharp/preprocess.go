package csharp

import (
	"bytes"
	"regexp"
	"slices"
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
	mask = bytes.Clone(content)
	var state branches
	at := tree.Span{}
	for line := range bytes.Lines(mask) {
		at = tree.Span{Line: at.Line + 1, Start: at.End, End: at.End + int32(len(line))}
		hidden := !alternatives && slices.ContainsFunc(state.open, func(each openIf) bool { return len(each.earlier) > 1 })
		if bytes.IndexByte(line, '#') >= 0 {
			if match := directive.FindSubmatch(line); match != nil {
				hidden = true
				state.follow(string(match[1]), symbols(string(match[2])), at)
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
	return mask, state.regions
}

// branches collects the regions of a file, line by line.
type branches struct {
	regions []region
	open    []openIf
}

// openIf is an #if whose end is yet to come: the index of its current region,
// and the conditions under which its branches so far are passed over.
type openIf struct {
	region  int
	earlier []*tree.Node
}

func (b *branches) follow(keyword string, condition *tree.Node, at tree.Span) {
	var earlier []*tree.Node
	switch top := len(b.open) - 1; {
	case keyword == "if":
	case top >= 0 && (keyword == "elif" || keyword == "else" || keyword == "endif"):
		b.regions[b.open[top].region].stop = at.Start
		earlier, b.open = b.open[top].earlier, b.open[:top]
	default:
		return
	}
	if keyword != "endif" {
		b.open = append(b.open, openIf{len(b.regions), append(earlier, tree.Not(condition))})
		b.regions = append(b.regions, region{when: lower.All(append([]*tree.Node{condition}, earlier...)...), Span: at})
	}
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
