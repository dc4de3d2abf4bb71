package contract

import (
	"slices"
	"strings"
)

// firmness is how plainly running text gives something as a command to run.
type firmness int

const (
	// inPassing: "the layout is checked by hand with `open index.html`".
	inPassing firmness = iota
	// inSentence: "Run `make test` first."
	inSentence
	// inItem: "- `make test` passes".
	inItem
	// alone: "- `make test`", "Lint: `make lint`", or a table's cell.
	alone
)

// A mention is a command outside a code block.
type mention struct {
	text     string
	line     int
	firmness firmness
}

var (
	notAProgram = lazyRegexp(`^(?:[A-Z_]+|\S+/|\S+\.(?:md|txt|json|ya?ml|toml|lock|html|css|go|rs|tsx?|jsx?|java|mod))$`)
	joiner      = lazyRegexp(`(?i)^(?:[\s,;.+&→]|and|then|<br\s*/?>)*$`)
	leadIn      = lazyRegexp(`(?i)(?:^[^\pL]*|[:—–→-]|\b(?:run|runs|execute|then|via|with|by|pass|passes))\s*\(?$`)
	refusal     = lazyRegexp(`(?i)\b(?:not|never|don't|no|avoid|manual(?:ly)?|by hand|optional(?:ly)?|instead|e\.g\.|example|if|unless|expected|output|prints?|note|requires?|needs?)\b`)
	disclaim    = lazyRegexp(`(?i)\b(?:not (?:be )?run|not (?:a proof|pinned|required|part of)|never run|manual(?:ly)?|by hand|optional)\b`)
)

// firmnessNeeded lets looser forms count only where the section has no plainer
// one, since prose beside a code block tends to explain it.
func firmnessNeeded(hasCodeBlock bool, mentions [][]mention) firmness {
	switch {
	case hasCodeBlock:
		return alone
	case slices.ContainsFunc(slices.Concat(mentions...), func(m mention) bool { return m.firmness >= inItem }):
		return inItem
	default:
		return inSentence
	}
}

func mentionsIn(pieces []piece) [][]mention {
	mentions := make([][]mention, len(pieces))
	for i, p := range pieces {
		switch p.kind {
		case pieceRow:
			mentions[i] = rowMentions(p)
		case pieceText:
			mentions[i] = textMentions(p)
		case pieceHeading:
			// "### `make test`" is often the title of a block that repeats it.
			if i+1 == len(pieces) || pieces[i+1].kind != pieceCode {
				mentions[i] = spanMentions(p.spans, inSentence)
			}
		}
	}
	return mentions
}

func textMentions(p piece) []mention {
	if !slices.ContainsFunc(p.spans, func(s span) bool { return s.kind == spanCode }) {
		return bareMentions(p)
	}
	if p.item || p.task {
		return spanMentions(p.spans, inItem)
	}
	var mentions []mention
	for _, line := range p.spans.lines() {
		found := spanMentions(line, inSentence)
		if len(mentions) == 0 && (len(found) == 0 || found[0].firmness != alone) {
			// A sentence may wrap anywhere, so it is judged as a whole.
			return spanMentions(p.spans, inSentence)
		}
		mentions = append(mentions, found...)
	}
	return mentions
}

var itemPrefix = lazyRegexp(`^\s*(?:\[[ xX]\]\s+)?`)

// bareMentions reads commands that were written with no backticks, from the
// source, where * and _ are still themselves.
func bareMentions(p piece) []mention {
	lines := p.raw
	if len(lines) == 0 {
		for _, line := range p.spans.lines() {
			lines = append(lines, line.String())
		}
	}
	var mentions []mention
	continued := false
	for i, line := range lines {
		line = itemPrefix().ReplaceAllString(line, "")
		switch {
		case continued:
			mentions[len(mentions)-1].text += "\n" + line
		case isBareCommand(line):
			mentions = append(mentions, mention{text: line, line: p.line + i, firmness: inItem})
		default:
			continue
		}
		continued = strings.HasSuffix(line, `\`)
	}
	return mentions
}

// spanMentions reads the code spans of one item or paragraph; loose is the
// firmness of a command that has words around it.
func spanMentions(content spans, loose firmness) []mention {
	first := slices.IndexFunc(content, func(s span) bool { return s.kind == spanCode && looksLikeCommand(s.text) })
	onlyCode := !slices.ContainsFunc(content, func(s span) bool { return s.kind != spanCode && !joiner().MatchString(s.text) })
	if onlyCode {
		first = slices.IndexFunc(content, func(s span) bool { return s.kind == spanCode && !notAProgram().MatchString(s.text) })
	}
	if first < 0 {
		return nil
	}
	end := first + 1
	for i := end; i < len(content) && (content[i].kind == spanCode || joiner().MatchString(content[i].text)); i++ {
		if content[i].kind == spanCode && (onlyCode || looksLikeCommand(content[i].text)) {
			end = i + 1
		}
	}
	level := judgeMention(content[:first].String(), content[end:].String(), loose)
	var mentions []mention
	for i, part := range content {
		switch {
		case part.kind != spanCode:
		case i >= first && i < end:
			mentions = append(mentions, mention{text: part.text, line: part.line, firmness: level})
		case startsWithProgram(part.text) && strings.Contains(part.text, " "):
			// "`make test` passes and `make lint` is clean" names two.
			later := inPassing
			if i >= end && strings.HasSuffix(" "+content[i-1:i].String(), " and") {
				later = min(level, loose)
			}
			mentions = append(mentions, mention{text: part.text, line: part.line, firmness: later})
		}
	}
	return mentions
}

func judgeMention(before, after string, loose firmness) firmness {
	labelled := strings.HasSuffix(before, ":") && len(strings.Fields(before)) <= 4
	switch {
	case disclaim().MatchString(before + " " + after), refusal().MatchString(parenthesis().ReplaceAllString(before, "")), !leadIn().MatchString(before):
		return inPassing
	case (labelled || decoration().MatchString(before)) && joiner().MatchString(after):
		return alone
	default:
		return loose
	}
}

func rowMentions(row piece) []mention {
	at := slices.IndexFunc(row.columns, func(title string) bool { return strings.Contains(title, "command") || title == "run" || title == "cmd" })
	if at >= 0 && at < len(row.cells) {
		return textMentions(piece{line: row.line, item: true, spans: row.cells[at]})
	}
	for _, cell := range row.cells {
		if mentions := spanMentions(cell, inItem); len(mentions) > 0 && looksLikeCommand(mentions[0].text) {
			return mentions
		}
	}
	return nil
}
