package contract

import (
	"slices"
	"strings"
)

type section struct {
	topic  topic
	pieces []piece
	// level is the level of the heading that opened the section; 0 for a label.
	level int
	// depth is the list depth of the label that opened the section.
	depth int
	// bold says that the label was bold.
	bold bool
	// grouped says that the section's content stands under labels of its own.
	grouped bool
}

type sections []*section

func (all sections) about(wanted topic) []piece {
	var pieces []piece
	for _, s := range all {
		if s.topic == wanted {
			pieces = append(pieces, s.pieces...)
		}
	}
	return pieces
}

// prose is the text of the first section on a topic that has any.
func (all sections) prose(wanted topic) string {
	for _, s := range all {
		if s.topic != wanted {
			continue
		}
		var parts []string
		for _, p := range s.pieces {
			if p.kind != pieceHeading {
				parts = append(parts, p.text())
			}
		}
		if text := strings.TrimSpace(strings.Join(parts, "\n")); text != "" {
			return text
		}
	}
	return ""
}

type splitter struct {
	all sections
	// headings are the open heading sections, outermost first.
	headings []*section
	// labelled is the open section that a label began, if any.
	labelled *section
	// skipNext says that a line such as "Expected output:" has disowned the
	// code block or list that follows.
	skipNext  bool
	skipDepth int
	// vague widens the search in a contract with no plain commands section.
	vague bool
}

// splitSections sorts every piece into a section.
func splitSections(pieces []piece) sections {
	all := split(pieces, false)
	if !slices.ContainsFunc(all, func(s *section) bool { return s.topic == topicProofs || s.topic == topicDone }) {
		return split(pieces, true)
	}
	return all
}

func split(pieces []piece, vague bool) sections {
	preamble := &section{}
	s := splitter{all: sections{preamble}, headings: []*section{preamble}, vague: vague}
	for _, p := range pieces {
		switch {
		case p.kind == pieceHeading:
			s.heading(p)
		case s.skips(p):
			s.setAside(p)
		case s.opensSection(p):
		case s.current().topic == topicExcluded:
			s.setAside(p)
		default:
			s.current().pieces = append(s.current().pieces, p)
		}
	}
	return s.all
}

// setAside keeps a disowned code block in its commands section, so that the
// writer can be told that it does not run.
func (s *splitter) setAside(p piece) {
	for _, open := range slices.Backward(append(slices.Clip(s.headings), s.current())) {
		if p.kind == pieceCode && (open.topic == topicProofs || open.topic == topicDone) {
			p.disowned = true
			open.pieces = append(open.pieces, p)
			return
		}
	}
}

func (s *splitter) current() *section {
	if s.labelled != nil {
		return s.labelled
	}
	return s.headings[len(s.headings)-1]
}

func (s *splitter) topicOf(title string) topic {
	if s.vague && len(title) < maxTitleLength && vagueProofs().MatchString(titleWords(title)) {
		return topicProofs
	}
	return topicOf(title)
}

func (s *splitter) heading(p piece) {
	s.labelled, s.skipNext = nil, false
	for len(s.headings) > 1 && s.current().level >= p.level {
		s.headings = s.headings[:len(s.headings)-1]
	}
	title, parent := p.text(), s.current()
	next := &section{topic: s.topicOf(title), level: p.level}
	if len(s.all) == 1 && p.level == 1 {
		// The document's title may mention anything.
		next.topic = exactTopic(title)
	}
	if parent.topic == topicCriteria && sortsCriteria(next.topic, title) {
		next.topic = topicNone
	}
	switch {
	case parent.topic == topicExcluded:
		next.topic = topicExcluded
	case next.topic != topicNone:
		next.pieces = inlineContent(next.topic, p)
	case parent.level == 1 && p.level == 2 && parent.topic == topicGoal, isAside(title):
	default:
		// A subheading divides its section without ending it.
		next.topic, next.pieces = parent.topic, []piece{p}
	}
	s.all, s.headings = append(s.all, next), append(s.headings, next)
}

// inlineContent keeps what a heading such as "Goal: ship it" says after the name.
func inlineContent(about topic, heading piece) []piece {
	_, rest := splitTitle(heading.text())
	content := piece{line: heading.line, spans: spans{{text: rest, line: heading.line}}}
	switch about {
	case topicGoal, topicBar:
		if rest != "" {
			return []piece{content}
		}
	case topicBudget:
		content.spans[0].text = parenthesis().FindString(heading.text()) + rest
		return []piece{content}
	case topicProofs, topicDone:
		if named, ok := heading.spans.label(); ok {
			content.spans = named.rest
			return []piece{content}
		}
	}
	return nil
}

// sortsCriteria tells a subheading that names a part of the product, such as
// "Settings" or "History", from one that opens another section.
func sortsCriteria(about topic, title string) bool {
	words := titleWords(title)
	return words == "settings" || (about == topicExcluded && !outOfScope().MatchString(words) && !disowned().MatchString(title))
}

func isAside(title string) bool {
	return slices.Contains([]string{"note", "notes", "background", "context", "rationale"}, titleWords(title))
}

func (s *splitter) skips(p piece) bool {
	if s.skipNext && (p.kind == pieceCode || p.depth > s.skipDepth) {
		s.skipNext = p.depth > s.skipDepth
		return true
	}
	s.skipNext = false
	return false
}

// opensSection acts on the label with which a piece opens, and reports
// whether that has used the piece up.
func (s *splitter) opensSection(p piece) bool {
	if s.labelled != nil && s.labelled.endsAt(p) {
		s.labelled = nil
	}
	named, ok := labelOf(p)
	if !ok || (s.headings[len(s.headings)-1].topic == topicExcluded && (!s.vague || !named.bold || p.depth > 0)) {
		return false
	}
	about, current := s.topicOf(named.name), s.current()
	if !named.bold && about != topicExcluded && exactTopic(named.name) == topicNone {
		about = topicNone
	}
	empty := named.rest.String() == ""
	switch {
	case current.owns(p, about):
		return false
	case about == topicExcluded && (current.level > 0 || p.depth > current.depth || !named.bold):
		s.skipNext, s.skipDepth = empty, p.depth
		return empty || current.topic != topicCriteria
	case about != topicNone:
		s.openLabel(p, named, about)
		return true
	case s.labelled == nil || p.depth > current.depth || (current.bold && !named.bold):
		return false
	case empty && !isAside(named.name) && (current.grouped || len(current.pieces) == 0):
		current.grouped = true
		return false
	default:
		s.openLabel(p, named, topicNone)
		return true
	}
}

func (s *splitter) openLabel(p piece, named label, about topic) {
	next := &section{topic: about, depth: p.depth, bold: named.bold}
	s.all, s.labelled = append(s.all, next), next
	if named.rest.String() == "" {
		return
	}
	content := piece{line: p.line, depth: p.depth, spans: named.rest}
	if about == topicNone {
		content = p
	}
	next.pieces = []piece{content}
	// Under a heading with a topic, a label that has its value beside it is a
	// passing remark, and the heading's section goes on after it.
	if outer := s.headings[len(s.headings)-1]; outer.topic != topicNone && outer.topic != topicGoal && about != topicProofs && about != topicDone {
		s.labelled = nil
	}
}

// labelOf also reads a table row of two cells as a name and its value.
func labelOf(p piece) (label, bool) {
	switch {
	case p.kind == pieceRow && len(p.cells) == 2:
		return label{name: p.cells[0].String(), rest: p.cells[1], bold: true}, true
	case p.kind == pieceText:
		return p.spans.label()
	default:
		return label{}, false
	}
}

// endsAt reports whether a piece lies past the list item that holds the
// section's label. A code block right after the item still belongs to it.
func (s *section) endsAt(p piece) bool {
	if p.kind == pieceCode && (len(s.pieces) == 0 || s.pieces[len(s.pieces)-1].kind == pieceCode) {
		return false
	}
	return p.depth < s.depth && len(s.pieces) > 0
}

// owns reports whether a labelled piece is an entry of this section, such as
// the criterion "**Budget:** the page stays under 200 kB".
func (s *section) owns(p piece, about topic) bool {
	inList := p.depth > s.depth || p.task || (p.kind == pieceRow && s.level > 0)
	switch s.topic {
	case topicCriteria:
		if about == topicBudget && !p.task && statesRounds().MatchString(strings.ToLower(p.text())) {
			return false
		}
		named, _ := labelOf(p)
		return inList && (p.task || p.depth > s.depth+1 || about != topicProofs || !strings.Contains(titleWords(named.name), "command"))
	case topicProofs:
		return about == topicProofs
	case topicDone:
		return about == topicProofs && inList
	default:
		return about == s.topic && (about == topicBudget || about == topicSettings)
	}
}
