package subject

import (
	"path"
	"strings"
)

type tokenKind uint8

const (
	symbol tokenKind = iota
	identifier
	numeral
	quoted
)

// token is a word of source code. Comments, layout, quote style and optional
// separators leave none.
type token struct {
	text string
	kind tokenKind
	// indent is the width of the white space before a line's first token, and -1
	// for the others.
	indent     int32
	afterComma bool
}

type lexer struct {
	text       string
	at         int
	indent     int32
	afterComma bool
	// slashes and hashes say which marks open a comment.
	slashes, hashes bool
	// lifetimes says that a single quote may stand alone, as in Rust.
	lifetimes bool
	tokens    []token
}

func tokenize(name, text string) []token {
	l := lexer{text: text}
	switch path.Ext(name) {
	case ".py", ".pyi", ".rb", ".sh", ".bash", ".yml", ".yaml", ".toml", ".ex", ".exs", ".pl", ".r", ".cfg", ".ini", ".txt", ".properties", "":
		l.hashes = true
	case ".php":
		l.hashes, l.slashes = true, true
	case ".rs":
		l.slashes, l.lifetimes = true, true
	default:
		l.slashes = true
	}
	for l.at < len(text) {
		l.next()
	}
	return l.tokens
}

func (l *lexer) next() {
	rest := l.text[l.at:]
	switch c := rest[0]; {
	case c == '\n':
		l.at, l.indent = l.at+1, 0
	case c == ' ' || c == '\t' || c == '\r':
		if l.at++; l.indent >= 0 {
			l.indent++
		}
	case c == ',' || c == ';':
		l.at, l.afterComma = l.at+1, c == ','
	case l.hashes && c == '#', l.slashes && strings.HasPrefix(rest, "//") && (l.at == 0 || l.text[l.at-1] != ':'):
		l.at += through(rest, 0, "\n", false)
	case l.slashes && strings.HasPrefix(rest, "/*"):
		l.at += through(rest, 2, "*/", true)
	case strings.HasPrefix(rest, "<!--"):
		l.at += through(rest, 4, "-->", true)
	case c == '"' || c == '\'' || c == '`':
		l.quote(rest)
	case isWordByte(c):
		l.word(rest)
	default:
		l.emit(symbol, rest[:1], 1)
	}
}

// through returns the offset of a mark, or of its end, or else of the text's end.
func through(text string, from int, mark string, inclusive bool) int {
	at := strings.Index(text[from:], mark)
	switch {
	case at < 0:
		return len(text)
	case inclusive:
		return from + at + len(mark)
	}
	return from + at
}

func (l *lexer) emit(kind tokenKind, text string, width int) {
	l.tokens = append(l.tokens, token{text, kind, l.indent, l.afterComma})
	l.at, l.indent, l.afterComma = l.at+width, -1, false
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (l *lexer) word(rest string) {
	kind, end := identifier, 1
	if rest[0] <= '9' {
		kind = numeral
	}
	for end < len(rest) && (isWordByte(rest[end]) || kind == numeral && rest[end] == '.') {
		end++
	}
	l.emit(kind, rest[:end], end)
}

func (l *lexer) quote(rest string) {
	mark := rest[:1]
	if triple := strings.Repeat(mark, 3); mark != "`" && strings.HasPrefix(rest, triple) {
		end := through(rest, 3, triple, true)
		if l.hashes && l.indent >= 0 && !l.insideExpression() {
			l.at += end // A docstring.
			return
		}
		l.emit(quoted, strings.Trim(rest[:end], mark), end)
		return
	}
	const longestCharacter = 4
	for end := 1; end < len(rest); end++ {
		switch {
		case rest[end] == mark[0]:
			l.emit(quoted, rest[1:end], end+1)
			return
		case rest[end] == '\\' && mark != "`":
			end++
		case rest[end] == '\n' && mark != "`", l.lifetimes && mark == "'" && end >= longestCharacter:
			end = len(rest)
		}
	}
	l.emit(symbol, mark, 1)
}

func (l *lexer) insideExpression() bool {
	if len(l.tokens) == 0 {
		return false
	}
	last := l.tokens[len(l.tokens)-1]
	return last.kind == symbol && strings.ContainsAny(last.text, "([=+")
}

// Words splits text at punctuation and changes of case, and returns in lower
// case the parts that are long enough to mean something.
func Words(text string) []string {
	const shortest = 3
	var words []string
	start := 0
	for i := 0; i <= len(text); i++ {
		inWord := i < len(text) && isWordByte(text[i]) && text[i] != '_'
		if inWord && (i == start || text[i] < 'A' || text[i] > 'Z' || text[i-1] < 'a') {
			continue
		}
		if i-start >= shortest {
			words = append(words, strings.TrimSuffix(strings.ToLower(text[start:i]), "s"))
		}
		if start = i; !inWord {
			start++
		}
	}
	return words
}
