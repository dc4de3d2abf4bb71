package lex

import (
	"path"
	"strings"
)

// style is how a language without a grammar writes comments and strings.
type style struct {
	// line lists the marks that open a comment to the end of the line.
	line string
	// block lists pairs of marks that open and close a comment.
	block string
	// long lists the quotes of strings that may span lines.
	long     string
	heredocs bool
	// scalars says that a line ending in | or > opens text, as in YAML.
	scalars bool
}

func styleOf(name string) style {
	const triple = `""" '''`
	switch strings.TrimPrefix(strings.ToLower(path.Ext(name)), ".") {
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts":
		return style{line: "//", block: "/* */", long: "`"}
	case "c", "h", "cc", "cpp", "cxx", "hpp", "hh", "m", "mm", "cu", "java", "kt", "kts", "cs", "rs", "scala", "groovy", "gradle",
		"swift", "dart", "sol", "zig", "proto", "css", "scss", "sass", "less", "fs":
		return style{line: "//", block: "/* */", long: triple}
	case "vue", "svelte", "astro", "html", "htm", "xml", "hbs", "erb", "cshtml", "razor":
		return style{line: "//", block: "<!-- --> /* */ {{! }} <%# %>", long: "`"}
	case "py", "pyi", "pyx", "toml", "ex", "exs", "jl", "nim", "r", "bzl", "coffee":
		return style{line: "#", long: triple}
	case "sh", "bash", "zsh", "bats", "pl", "pm", "rb", "cr", "":
		return style{line: "#", heredocs: true}
	case "yml", "yaml":
		return style{line: "#", scalars: true}
	case "lua", "sql", "hs", "elm":
		return style{line: "--", block: "--[[ ]] /* */ {- -}"}
	case "erl", "hrl":
		return style{line: "%"}
	case "clj", "cljs", "cljc", "el":
		return style{line: ";"}
	default:
		return style{line: "# //", block: "/* */ <!-- -->", heredocs: true}
	}
}

type splitter struct {
	style
	spans
	text                 string
	lines, blocks, longs []string
}

func (s style) split(text string) spans {
	p := splitter{style: s, text: text, lines: strings.Fields(s.line), blocks: strings.Fields(s.block), longs: strings.Fields(s.long)}
	for at := 0; at < len(text); {
		if end := p.comment(at); end > at {
			p.comments = append(p.comments, Span{at, end})
			at = end
		} else {
			at = max(p.quoted(at), at+1)
		}
	}
	return p.spans
}

// comment returns the end of the comment that opens at an offset, if one does.
func (p *splitter) comment(at int) int {
	rest := p.text[at:]
	for i := 0; i < len(p.blocks); i += 2 {
		if body, ok := strings.CutPrefix(rest, p.blocks[i]); ok {
			inside, _, _ := strings.Cut(body, p.blocks[i+1])
			return min(at+len(p.blocks[i])+len(inside)+len(p.blocks[i+1]), len(p.text))
		}
	}
	// Neither $#, ${#list} nor https:// opens a comment.
	if at > 0 && strings.IndexByte("${:\\", p.text[at-1]) >= 0 {
		return at
	}
	for _, mark := range p.lines {
		if strings.HasPrefix(rest, mark) {
			return p.lineEnd(at)
		}
	}
	return at
}

// quoted records the string that opens at an offset, if one does, and returns its end.
func (p *splitter) quoted(at int) int {
	rest := p.text[at:]
	for _, quote := range p.longs {
		if strings.HasPrefix(rest, quote) {
			return p.closed(at, quote, true)
		}
	}
	switch {
	case rest[0] == '"', rest[0] == '\'' && (at == 0 || !isLetter(p.text[at-1])):
		return p.closed(at, rest[:1], false)
	case p.heredocs && strings.HasPrefix(rest, "<<"):
		return p.heredoc(at)
	case p.scalars && rest[0] == '\n':
		return p.scalar(at)
	default:
		return at
	}
}

// closed takes a quote that never closes for an apostrophe, so it hides nothing.
func (p *splitter) closed(at int, quote string, spansLines bool) int {
	start := at + len(quote)
	for end := start; end < len(p.text) && (spansLines || p.text[end] != '\n'); end++ {
		if p.text[end] == '\\' {
			end++
		} else if strings.HasPrefix(p.text[end:], quote) {
			p.strings = append(p.strings, Span{start, end})
			return end + len(quote)
		}
	}
	return at
}

var heredocOpening = Pattern(`^<<[-~]?\s?['"]?([A-Z][A-Z0-9_]*)\b`)

func (p *splitter) heredoc(at int) int {
	const longestOpening = 80
	opening := heredocOpening().FindStringSubmatch(p.text[at:min(at+longestOpening, len(p.text))])
	if opening == nil {
		return at
	}
	start := p.lineEnd(at)
	end := start
	for line := range strings.Lines(p.text[start:]) {
		if strings.TrimSpace(line) == opening[1] {
			p.strings = append(p.strings, Span{start, end})
			return end
		}
		end += len(line)
	}
	// Searching again from each later opening would take quadratic time.
	p.heredocs = false
	return at
}

// scalar passes over the block of text under the line that ends at an offset,
// unless it is a script, whose comments count.
func (p *splitter) scalar(at int) int {
	header := p.text[strings.LastIndexByte(p.text[:at], '\n')+1 : at]
	key := strings.TrimRight(header, "+- ")
	opens := strings.HasSuffix(key, ": |") || strings.HasSuffix(key, ": >")
	if !opens || strings.Contains(key, "run:") || strings.Contains(key, "script:") {
		return at
	}
	end := at
	for line := range strings.Lines(p.text[at:]) {
		if strings.TrimSpace(line) != "" && Indent(line) <= Indent(header) {
			break
		}
		end += len(line)
	}
	p.strings = append(p.strings, Span{at, end})
	return end
}

func (p *splitter) lineEnd(at int) int {
	line, _, _ := strings.Cut(p.text[at:], "\n")
	return at + len(line)
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
