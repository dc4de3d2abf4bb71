package contract

import (
	"regexp"
	"slices"
	"strings"
)

var (
	numberedLine = regexp.MustCompile(`^(?:\pL{1,3}-?\d+[.:)]?|\(?\d+\)|[•·▪])\s`)
	criterionCol = regexp.MustCompile(`criteri|description|requirement|statement|condition`)
	placeholder  = regexp.MustCompile(`(?i)^(?:none|n/a|tbd|todo|none yet|\.\.\.|…)?\.?$`)
)

// readCriteria takes each list item, with what is nested in it, or table row.
// A section with neither is read by its subheadings or its paragraphs.
func readCriteria(path string, pieces []piece) []Criterion {
	criteria := listedCriteria(pieces)
	if len(criteria) == 0 {
		criteria = proseCriteria(pieces)
	}
	criteria = slices.DeleteFunc(criteria, func(c Criterion) bool { return placeholder.MatchString(c.Text) })
	for i := range criteria {
		criteria[i].Path = path
	}
	return criteria
}

func listedCriteria(pieces []piece) []Criterion {
	var criteria []Criterion
	for i := 0; i < len(pieces); i++ {
		p := pieces[i]
		if p.kind == pieceRow {
			criteria = append(criteria, Criterion{Text: rowText(p), Line: p.line})
		}
		if p.kind != pieceText || (!p.item && !p.task) {
			continue
		}
		inside := nestedIn(p, pieces[i+1:])
		if isGroupTitle(p, inside) {
			continue
		}
		parts := []string{p.text()}
		for _, nested := range inside {
			if nested.item {
				parts = append(parts, "-")
			}
			parts = append(parts, strings.Fields(nested.text())...)
		}
		criteria = append(criteria, Criterion{Text: strings.Join(parts, " "), Line: p.line})
		i += len(inside)
	}
	return criteria
}

func nestedIn(item piece, following []piece) []piece {
	for i, p := range following {
		if p.depth < item.depth || (p.depth == item.depth && (p.item || p.task || p.depth == 0)) {
			return following[:i]
		}
	}
	return following
}

// isGroupTitle recognises an item such as "**Security**" that only sorts the
// criteria under it.
func isGroupTitle(item piece, inside []piece) bool {
	if item.task || !slices.ContainsFunc(inside, func(p piece) bool { return p.item }) {
		return false
	}
	named, labelled := item.spans.label()
	return slices.ContainsFunc(inside, func(p piece) bool { return p.task }) || (labelled && named.bold && named.rest.String() == "")
}

func rowText(row piece) string {
	var parts []string
	for i, cell := range row.cells {
		text := tickBox.ReplaceAllString(cell.String(), "")
		isTitle := i < len(row.columns) && criterionCol.MatchString(row.columns[i])
		// A status column changes as the work goes on, and is no part of the criterion.
		isStatus := i < len(row.columns) && slices.Contains([]string{"status", "done", "met", "result", "state", "#", "id"}, strings.TrimSuffix(row.columns[i], "?"))
		if isTitle || (!isStatus && !decoration.MatchString(text)) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " - ")
}

func proseCriteria(pieces []piece) []Criterion {
	var criteria []Criterion
	underHeading := false
	for _, p := range pieces {
		text := strings.Join(strings.Fields(p.text()), " ")
		switch {
		case p.kind == pieceHeading:
			criteria, underHeading = append(criteria, Criterion{Text: text, Line: p.line}), true
		case underHeading:
			criteria[len(criteria)-1].Text += " - " + text
		case p.kind == pieceCode:
			criteria = append(criteria, Criterion{Text: text, Line: p.line})
		case !strings.HasSuffix(text, ":"):
			criteria = append(criteria, numberedCriteria(p)...)
		}
	}
	return criteria
}

// numberedCriteria splits a paragraph at lines such as "AC2: ...".
func numberedCriteria(p piece) []Criterion {
	var criteria []Criterion
	for i, line := range p.spans.lines() {
		if text := line.String(); i == 0 || numberedLine.MatchString(text) {
			criteria = append(criteria, Criterion{Text: text, Line: p.line + i})
		} else {
			last := &criteria[len(criteria)-1]
			last.Text = strings.TrimSpace(last.Text + " " + text)
		}
	}
	return criteria
}
