package contract

import (
	"slices"
	"strings"
)

var (
	numberedLine = lazyRegexp(`^(?:\pL{1,3}-?\d+[.:)]?|\(?\d+\)|[•·▪])\s`)
	criterionCol = lazyRegexp(`criteri|description|requirement|statement|condition`)
	placeholder  = lazyRegexp(`(?i)^(?:none|n/a|tbd|todo|none yet|\.\.\.|…)?\.?$`)
)

// readCriteria takes each list item, with what is nested in it, or table row.
// A section with neither is read by its subheadings or its paragraphs.
func readCriteria(path string, pieces []piece) []Criterion {
	criteria := listedCriteria(pieces)
	if len(criteria) == 0 {
		criteria = proseCriteria(pieces)
	}
	criteria = slices.DeleteFunc(criteria, func(c Criterion) bool { return placeholder().MatchString(c.Text) })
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
		text := tickBox().ReplaceAllString(cell.String(), "")
		isTitle := i < len(row.columns) && criterionCol().MatchString(row.columns[i])
		// A status column changes as the work goes on, and is no part of the criterion.
		isStatus := i < len(row.columns) && slices.Contains([]string{"status", "done", "met", "result", "state", "#", "id"}, strings.TrimSuffix(row.columns[i], "?"))
		if isTitle || (!isStatus && !decoration().MatchString(text)) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, " - ")
}

// proseCriteria starts a criterion at each subheading or, before the first of
// those, at each paragraph and each line such as "AC2: ...".
func proseCriteria(pieces []piece) []Criterion {
	var criteria []Criterion
	var words [][]string
	add := func(text string, line int, starts bool) {
		if starts {
			criteria, words = append(criteria, Criterion{Line: line}), append(words, nil)
		}
		words[len(words)-1] = append(words[len(words)-1], strings.Fields(text)...)
	}
	underHeading := false
	for _, p := range pieces {
		switch {
		case p.kind == pieceHeading:
			add(p.text(), p.line, true)
			underHeading = true
		case underHeading:
			add("- "+p.text(), p.line, false)
		case p.kind == pieceCode:
			add(p.text(), p.line, true)
		case !strings.HasSuffix(p.text(), ":"):
			for i, line := range p.spans.lines() {
				add(line.String(), p.line+i, i == 0 || numberedLine().MatchString(line.String()))
			}
		}
	}
	for i := range criteria {
		criteria[i].Text = strings.Join(words[i], " ")
	}
	return criteria
}
