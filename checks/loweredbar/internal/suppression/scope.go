package suppression

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
)

// settleScopes works out the lines that each directive covers, and drops the
// directives that only close a region.
func (v *version) settleScopes() {
	var kept, open []*directive
	for _, d := range v.directives {
		if d.scope == toggle {
			d.scope = region
			if slices.ContainsFunc(open, func(o *directive) bool { return o.form == d.form }) {
				d.scope = closing
			}
		}
		if d.scope == closing {
			open = slices.DeleteFunc(open, d.closes)
			continue
		}
		v.aim(d)
		if kept = append(kept, d); d.scope == region {
			open = append(open, d)
		}
	}
	v.directives = kept
}

// closes ends an open region here, if this directive is the one that ends it.
func (d *directive) closes(open *directive) bool {
	if open.form.tool != d.form.tool || len(d.rules) > 0 && len(open.rules) == 0 {
		return false
	}
	if len(d.rules) > 0 && slices.ContainsFunc(open.rules, func(rule string) bool { return !slices.Contains(d.rules, rule) }) {
		return false
	}
	open.last = max(d.line, open.target)
	return true
}

func (v *version) aim(d *directive) {
	d.target = d.line
	for d.target < v.Lines() && (strings.Trim(v.code[d.target], "{} ") == "" && d.target == d.line || v.isPreamble(d.target)) {
		d.target++
	}
	if d.scope == byPlace {
		if d.scope = region; v.code[d.line] != "" {
			d.scope = oneLine
		}
	}
	if v.reachesWholeFile(d) {
		d.scope = wholeFile
	}
	switch d.scope {
	case declaration:
		line := v.Line(d.target)
		d.last = v.LineAt(v.Statement(line.Start + lex.Indent(line.Of(v.Code))).End)
	case region, wholeFile:
		d.last = v.Lines()
	default:
		d.last = d.target + min(max(d.count-1, 0), v.Lines()-d.target)
	}
}

// isPreamble reports whether a line is blank or one more annotation.
func (v *version) isPreamble(number int) bool {
	code := v.code[number]
	return code == "" || strings.HasPrefix(code, "#[") && strings.HasSuffix(code, "]") ||
		code[0] == '@' && (strings.HasSuffix(code, ")") || !strings.Contains(code, " "))
}

// reachesWholeFile knows the directives that widen at the top of a file.
func (v *version) reachesWholeFile(d *directive) bool {
	switch d.form.tool {
	case "nolint":
		return strings.HasPrefix(v.code[d.target], "package ")
	case "ShellCheck", "mypy":
		return v.code[d.line] == "" && len(strings.TrimLeft(v.Plain, " \t\n")) < len(v.Plain)-d.span.Start
	default:
		return false
	}
}

// subject is the code that a directive is aimed at.
func (d *directive) subject() string { return d.in.code[d.target] }

// holds reports whether the directive covers a line with this code.
func (d *directive) holds(code string) bool {
	places := d.in.places[code]
	at, _ := slices.BinarySearch(places, d.target)
	return at < len(places) && places[at] <= d.last
}

// isBroad reports whether the directive reaches past one statement or definition.
func (d *directive) isBroad() bool { return d.scope == region || d.scope == wholeFile }

// excerpt shows the directive with the code that it is aimed at.
func (d *directive) excerpt() string {
	end := d.in.LineAt(d.span.End - 1)
	for _, comment := range d.in.Comments {
		// ESLint's list of rules may run on to the end of its comment.
		if d.form.tool == "ESLint" && comment.Start <= d.span.Start && d.span.End <= comment.End {
			end = d.in.LineAt(comment.End - 1)
		}
	}
	text := lex.Span{Start: d.in.Line(d.line).Start, End: d.in.Line(end).End}.Of(d.in.Text)
	if end > d.line {
		text = source.Fold(text)
	}
	text = lex.Excerpt(text)
	if (d.target < d.line || d.target > end) && d.scope != wholeFile {
		text += "\n" + lex.Excerpt(d.in.Line(d.target).Of(d.in.Text))
	}
	return strings.TrimSpace(text)
}
