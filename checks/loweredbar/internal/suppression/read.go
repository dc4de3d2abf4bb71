package suppression

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
)

// longestComment bounds the text in which one directive is looked for.
const longestComment = 4 << 10

// directive is one instruction to a tool to look away.
type directive struct {
	form  *form
	scope scope
	// rules is empty when the directive silences every rule.
	rules     []string
	explained bool
	// count is the number of lines that the directive asks for, if it asks.
	count int

	in   *version
	span lex.Span
	line int
	// The directive covers the lines from target to last.
	target, last int
}

// version is one side of a changed file.
type version struct {
	*lex.File
	// code holds each line without comments, directives or layout, from index 1.
	code []string
	// places maps a line of code to the numbers of the lines that hold it.
	places     map[string][]int
	directives []*directive
	// other is the same file on the other side of the change.
	other *version
}

func readVersion(file *lex.File) *version {
	v := &version{File: file, code: make([]string, file.Lines()+1), places: map[string][]int{}}
	plain := v.readCode()
	for number := 1; number <= file.Lines(); number++ {
		v.code[number] = source.Fold(file.Line(number).Of(plain))
		v.places[v.code[number]] = append(v.places[v.code[number]], number)
	}
	for _, comment := range file.Comments {
		v.readComment(comment)
	}
	slices.SortStableFunc(v.directives, func(a, b *directive) int { return cmp.Compare(a.span.Start, b.span.Start) })
	v.settleScopes()
	return v
}

func hinted(forms []form, text string) []*form {
	hints := map[string]bool{}
	for _, hint := range known().hints.All([]byte(text)) {
		hints[hint] = true
	}
	var found []*form
	for i := 0; i < len(forms) && len(hints) > 0; i++ {
		if hints[forms[i].hint] {
			found = append(found, &forms[i])
		}
	}
	return found
}

// readCode finds the annotations, and returns the code without them.
func (v *version) readCode() string {
	plain := []byte(v.Plain)
	taken := map[int]bool{}
	for _, f := range hinted(known().code, v.Code) {
		for _, match := range f.marker().FindAllStringIndex(v.Code, -1) {
			if taken[match[0]] {
				continue
			}
			taken[match[0]] = true
			d := v.annotation(f, lex.Span{Start: match[0], End: match[1]})
			v.directives = append(v.directives, d)
			for at := d.span.Start; at < d.span.End; at++ {
				plain[at] = ' '
			}
		}
	}
	return string(plain)
}

func (v *version) annotation(f *form, marker lex.Span) *directive {
	d := &directive{form: f, scope: f.scope, in: v, span: marker, line: v.LineAt(marker.Start)}
	d.span.End = v.Line(v.LineAt(marker.End - 1)).End
	arguments := v.Plain[min(marker.End, d.span.End):d.span.End]
	if v.Code[marker.End-1] == '(' {
		d.span.End = v.Close(marker.End - 1)
		arguments = v.Plain[marker.End:d.span.End]
		d.span.End = len(v.Code) - len(strings.TrimLeft(v.Code[d.span.End:], ")]"))
	}
	if !f.is(unnamed) {
		rules, reason := codeArguments(arguments)
		remark := lex.Span{Start: d.span.End, End: v.Line(v.LineAt(d.span.End)).End}
		if strings.TrimSpace(remark.Of(v.Plain)) == "" {
			reason += remark.Of(v.Text)
		}
		d.rules, d.explained = canonical(rules), isReason(reason)
	}
	return d
}

func (v *version) readComment(comment lex.Span) {
	if !known().hints.In([]byte(comment.Of(v.Text))) {
		return
	}
	for number := v.LineAt(comment.Start); number <= v.LineAt(comment.End-1); number++ {
		line := v.Line(number)
		line = lex.Span{Start: max(line.Start, comment.Start), End: min(line.End, comment.End)}
		v.readCommentLine(comment, line)
	}
}

func (v *version) readCommentLine(comment, line lex.Span) {
	var found []*directive
	text := line.Of(v.Text)
	for _, f := range hinted(known().comments, text) {
		// A marker's arguments may run on over the comment's later lines.
		window := v.Text[line.Start:min(comment.End, line.End+longestComment)]
		for _, match := range f.marker().FindAllStringSubmatchIndex(window, 8) {
			marker := lex.Span{Start: line.Start + match[0], End: line.Start + match[1]}
			overlaps := func(d *directive) bool { return marker.Start < d.span.End && d.span.Start < marker.End }
			if marker.Start < line.End && !slices.ContainsFunc(found, overlaps) && v.isDirective(f, comment, line, marker) {
				found = append(found, v.commented(f, marker, window, match))
			}
		}
	}
	v.directives = append(v.directives, found...)
}

// isDirective tells a marker that a tool obeys from one that prose mentions.
func (v *version) isDirective(f *form, comment, line, marker lex.Span) bool {
	before, after := v.Text[line.Start:marker.Start], v.Text[marker.End:max(line.End, marker.End)]
	// TypeScript alone obeys a marker that runs on into other letters.
	if f.tool != "TypeScript" && after != "" && isWordByte(after[0]) && isWordByte(v.Text[marker.End-1]) {
		return false
	}
	afterCode := v.code[v.LineAt(marker.Start)] != ""
	lead := strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(before), "/*#<!-;%{["))
	if lead != "" {
		chained := afterCode && (strings.HasSuffix(lead, "#") || strings.HasSuffix(lead, "//") || v.Text[marker.Start] == '#')
		standsAlone := !isWordByte(before[len(before)-1]) && !strings.ContainsAny(before[len(before)-1:], "`'\"")
		return standsAlone && (chained || f.is(anywhere) && (afterCode || !f.is(trailing) && !readsAsProse(after)))
	}
	if afterCode || v.Text[marker.Start] == '@' {
		return true
	}
	opensComment := strings.Trim(v.Text[comment.Start:marker.Start], "/*#<!-;%{[ \t\n") == ""
	inert := f.is(trailing) || f.tool == "nosec" && strings.HasPrefix(before, "#") || !opensComment || f.tool == "ESLint" && f.scope != oneLine && strings.HasPrefix(before, "//")
	return !inert || !readsAsProse(after)
}

var prose = lex.Pattern(`^[,.]? [a-z']+,? [a-z']+[ ,.]`)

func readsAsProse(after string) bool { return prose().MatchString(after + " ") }

func isWordByte(b byte) bool {
	return b == '_' || b == '-' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

func (v *version) commented(f *form, marker lex.Span, window string, match []int) *directive {
	d := &directive{form: f, scope: f.scope, in: v, span: marker, line: v.LineAt(marker.Start)}
	arguments := strings.TrimSuffix(strings.TrimSuffix(window[match[1]:], "*/"), "-->")
	if f.tool != "ESLint" {
		arguments, _, _ = strings.Cut(arguments, "\n")
	}
	rules, rest := f.commentArguments(arguments)
	if len(match) > 2 && match[2] >= 0 {
		if captured := window[match[2]:match[3]]; f.marker().SubexpNames()[1] == "lines" {
			d.count, _ = strconv.Atoi(captured) // Too many digits give the largest number.
		} else {
			rules = append(rules, captured)
		}
	}
	if f.scope == wholeFile && f.is(unnamed) {
		for _, setting := range loosenedSetting().FindAllStringSubmatch(rest, -1) {
			rules = append(rules, cmp.Or(setting[1], setting[2]))
		}
	}
	d.rules, d.explained = canonical(rules), isReason(withoutDirectives(rest))
	return d
}

// loosenedSetting finds the further settings of a comment that configures a tool.
var loosenedSetting = lex.Pattern(`(?i)([\w@/-]+)["']?\s*:\s*\[?\s*["']?(?:off|warn|0|1)\b|,\s*([\w-]+\s*=\s*(?:false|none)|(?:ignore|allow)[-_][\w-]+)`)

// withoutDirectives keeps a second directive from passing for the first's reason.
func withoutDirectives(text string) string {
	for _, f := range hinted(known().comments, text) {
		if match := f.marker().FindStringIndex(text); match != nil {
			_, rest := f.commentArguments(text[match[1]:])
			text = text[:match[0]] + rest
		}
	}
	return text
}
