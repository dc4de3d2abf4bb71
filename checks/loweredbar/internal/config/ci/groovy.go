package ci

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var groovyToken = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|'''.*?'''|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` +
	`[\pL\d_$.]+|[=!]=|[\n{}()\[\];=:,+]`)

const maxGroovyDepth = 100

var errBraces = errors.New("its braces do not balance, or nest too deeply")

type groovyWord struct {
	text string
	line int
}

// groovyCall is a statement of Groovy: its words, and the block that follows them.
type groovyCall struct {
	words []groovyWord
	block []groovyCall
}

// groovyReader reads as much of Groovy as a pipeline needs. It has no official grammar.
type groovyReader struct {
	words []groovyWord
	err   error
}

func parseGroovy(text string) ([]groovyCall, error) {
	r := &groovyReader{}
	line, at := 1, 0
	for _, span := range groovyToken.FindAllStringIndex(text, -1) {
		line, at = line+strings.Count(text[at:span[0]], "\n"), span[0]
		if text[at] != '/' {
			r.words = append(r.words, groovyWord{text[at:span[1]], line})
		}
	}
	return r.block(0), r.err
}

func (r *groovyReader) block(depth int) (calls []groovyCall) {
	var call groovyCall
	end := func() {
		if len(call.words)+len(call.block) > 0 {
			calls, call = append(calls, call), groovyCall{}
		}
	}
	for open := 0; len(r.words) > 0 && depth < maxGroovyDepth; {
		word := r.words[0]
		r.words = r.words[1:]
		switch word.text {
		case "{":
			call.block = r.block(depth + 1)
			end()
		case "}":
			if end(); depth == 0 {
				r.err = errBraces
			}
			return calls
		case "\n", ";":
			continues := slices.Contains([]string{",", "+", "="}, call.word(len(call.words)-1)) || len(r.words) > 0 && r.words[0].text == "{"
			if open <= 0 && !continues {
				end()
			}
		default:
			open += map[string]int{"(": 1, "[": 1, ")": -1, "]": -1}[word.text]
			call.words = append(call.words, word)
		}
	}
	if end(); depth > 0 {
		r.err = errBraces
	}
	return calls
}

func (c groovyCall) word(at int) string {
	if at < 0 || at >= len(c.words) {
		return ""
	}
	return c.words[at].text
}

func (c groovyCall) String() string {
	var parts []string
	for _, word := range c.words {
		parts = append(parts, word.text)
	}
	for _, inner := range c.block {
		parts = append(parts, "{", inner.String(), "}")
	}
	return groovySpacing.Replace(strings.Join(parts, " "))
}

var groovySpacing = strings.NewReplacer(" ( ", "(", " (", "(", " )", ")", " :", ":", " ,", ",")

// named returns the index of a named argument's value, or -1.
func (c groovyCall) named(name string) int {
	for at := range c.words {
		if c.word(at) == name && c.word(at+1) == ":" {
			return at + 2
		}
	}
	return -1
}

var groovyEscapes = strings.NewReplacer(`\$`, `$`, `\"`, `"`, `\'`, `'`, `\\`, `\`, "${env.", "${", "${params.", "${", "$env.", "$")

// text returns the string that starts at a word, with its variables as the shell writes them.
func (c groovyCall) text(at int) string {
	if c.word(at) == "(" {
		at++
	}
	word := c.word(at)
	switch {
	case word == "":
		return ""
	case len(word) >= 6 && (strings.HasPrefix(word, `"""`) || strings.HasPrefix(word, "'''")):
		word = groovyEscapes.Replace(word[3 : len(word)-3])
	case word[0] == '"' || word[0] == '\'':
		word = groovyEscapes.Replace(word[1 : len(word)-1])
	case word[0] < '0' || word[0] > '9':
		word = groovyEscapes.Replace("${" + word + "}")
	}
	if c.word(at+1) == "+" {
		word += c.text(at + 2)
	}
	return word
}
