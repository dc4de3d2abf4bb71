package action

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// reasonPlaceholder ends the comment that a report offers for pasting.
const reasonPlaceholder = "<reason>"

// maxReasonBytes keeps one waiver from filling the ledger.
const maxReasonBytes = 500

// acceptance is one `/gauntlet accept ID... reason` in a comment.
type acceptance struct {
	ids    []string
	reason string
	// flaw says why the command cannot count, whoever wrote it.
	flaw string
}

// parseAcceptances finds the commands that start a line of the comment's own
// text. One that is quoted, as in a reply, or hidden in HTML is not the
// commenter's word. A reason may run on to the end of its paragraph.
func parseAcceptances(body string) []acceptance {
	if !strings.Contains(strings.ToLower(body), "/gauntlet") {
		return nil
	}
	source := []byte(body)
	var found []acceptance
	for block := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		isCode := block.Kind() == ast.KindFencedCodeBlock || block.Kind() == ast.KindCodeBlock
		if !isCode && block.Kind() != ast.KindParagraph {
			continue
		}
		for _, words := range commandsIn(block, source) {
			command := newAcceptance(words)
			if isCode {
				command.flaw = "the command is inside a code block; write it as plain text"
			}
			found = append(found, command)
		}
	}
	return found
}

// commandsIn returns the words that follow each command in a block.
func commandsIn(block ast.Node, source []byte) [][]string {
	hidden := inlineMarkup(block)
	var commands [][]string
	for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
		words := strings.Fields(string(line.Value(source)))
		isHidden := slices.ContainsFunc(hidden, func(s text.Segment) bool { return s.Start <= line.Start && line.Start < s.Stop })
		switch {
		case isHidden:
		case len(words) >= 2 && strings.EqualFold(words[0], "/gauntlet") && strings.EqualFold(words[1], "accept"):
			commands = append(commands, words[2:])
		case len(commands) > 0:
			commands[len(commands)-1] = append(commands[len(commands)-1], words...)
		}
	}
	return commands
}

// inlineMarkup lists the parts of a paragraph that are HTML or code spans,
// which can run over several lines.
func inlineMarkup(block ast.Node) []text.Segment {
	var segments []text.Segment
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // The walker returns no error.
		switch node := node.(type) {
		case *ast.RawHTML:
			if entering {
				segments = append(segments, node.Segments.Sliced(0, node.Segments.Len())...)
			}
		case *ast.Text:
			if entering && node.Parent().Kind() == ast.KindCodeSpan {
				segments = append(segments, node.Segment)
			}
		}
		return ast.WalkContinue, nil
	})
	return segments
}

func newAcceptance(words []string) acceptance {
	var command acceptance
	for ; len(words) > 0; words = words[1:] {
		ids := strings.FieldsFunc(strings.ToLower(words[0]), func(r rune) bool { return strings.ContainsRune(",:`", r) })
		if len(ids) == 0 || slices.ContainsFunc(ids, func(id string) bool { return !isFindingID(id) }) {
			break
		}
		command.ids = append(command.ids, ids...)
	}
	reason := strings.Trim(strings.TrimPrefix(strings.Join(words, " "), reasonPlaceholder), " -–—:")
	command.reason = strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")
	switch {
	case len(command.ids) == 0:
		command.flaw = "it names no finding; an id is 16 hex digits"
	case command.reason == "":
		command.flaw = "it gives no reason; write one after the ids"
	}
	return command
}

func isFindingID(word string) bool {
	return len(word) == 16 && strings.Trim(word, "0123456789abcdef") == ""
}
