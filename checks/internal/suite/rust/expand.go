package rust

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/lower"
)

// rule is one rule of a macro_rules.
type rule struct{ pattern, body []token }

func rulesOf(definition *lower.Node) []rule {
	var rules []rule
	for _, n := range definition.All("macro_rule") {
		rules = append(rules, rulesIn(tokenize(n.Text(), n.Span))...)
	}
	return rules
}

func rulesIn(definition []token) []rule {
	var rules []rule
	for _, tokens := range splitAt(definition, ";") {
		if len(tokens) == 3 {
			rules = append(rules, rule{tokens[0].inner, tokens[2].inner})
		}
	}
	return rules
}

// captures holds what a pattern took: text by variable, and each turn of its repetitions.
type captures struct {
	texts map[string]string
	turns [][]captures
}

// expand returns the text that the first matching rule makes of a macro's input.
// It stops writing once it is past limit bytes.
func expand(rules []rule, input []token, limit int) (string, bool) {
	for _, each := range rules {
		taken := captures{texts: map[string]string{}}
		if rest, matched := taken.match(each.pattern, input, ""); matched && len(rest) == 0 {
			var out strings.Builder
			write(&out, each.body, []captures{taken}, limit)
			return out.String(), true
		}
	}
	return "", false
}

// repetition reads $( ... ) separator operator at the start of tokens. The width is 0 if there is none.
func repetition(tokens []token) (inner []token, separator string, width int) {
	if len(tokens) < 3 || tokens[0].text != "$" || !tokens[1].isGroup() {
		return nil, "", 0
	}
	if strings.ContainsAny(tokens[2].text, "*+?") || len(tokens) == 3 {
		return tokens[1].inner, "", 3
	}
	return tokens[1].inner, tokens[2].text, 4
}

// match consumes the input that a pattern takes. A fragment runs up to the next
// separator, which is all that Rust's rules on what may follow one allow.
func (c *captures) match(pattern, input []token, follower string) (rest []token, matched bool) {
	for len(pattern) > 0 {
		if inner, separator, width := repetition(pattern); width > 0 {
			pattern, input = pattern[width:], c.repeat(inner, separator, input)
			continue
		}
		switch want := pattern[0]; {
		case len(input) == 0:
			return nil, false
		case want.text[0] == '$' && len(pattern) >= 3:
			kind, next := pattern[2].text, follower
			if pattern = pattern[3:]; len(pattern) > 0 {
				next = pattern[0].text
			}
			width := fragmentWidth(kind, input, next)
			if c.texts[want.text] = spell(input[:width]); width == 0 {
				return nil, false
			} else if kind == "expr" && width > 1 {
				c.texts[want.text] = "(" + c.texts[want.text] + ")"
			}
			input = input[width:]
			continue
		case want.isGroup() && input[0].text[0] == want.text[0]:
			if left, ok := c.match(want.inner, input[0].inner, ""); !ok || len(left) > 0 {
				return nil, false
			}
		case want.text != input[0].text:
			return nil, false
		}
		pattern, input = pattern[1:], input[1:]
	}
	return input, true
}

func (c *captures) repeat(pattern []token, separator string, input []token) []token {
	var turns []captures
	for len(input) > 0 {
		turn := captures{texts: map[string]string{}}
		rest, matched := turn.match(pattern, input, separator)
		if !matched || len(rest) == len(input) {
			break
		}
		if turns, input = append(turns, turn), rest; separator != "" {
			if len(input) == 0 || input[0].text != separator {
				break
			}
			input = input[1:]
		}
	}
	c.turns = append(c.turns, turns)
	return input
}

func fragmentWidth(kind string, input []token, next string) int {
	switch kind {
	case "ident", "tt", "block", "lifetime":
		return 1
	case "literal":
		return min(1+strings.Count(input[0].text[:1], "-"), len(input))
	}
	angles := 0
	for i, t := range input {
		switch {
		case t.text == "<" && (kind == "ty" || angles > 0 || i > 0 && input[i-1].text == "::"):
			angles++
		case t.text == ">" && angles > 0:
			angles--
		case angles == 0 && (t.text == next || slices.Contains([]string{",", ";", "=>"}, t.text)):
			return i
		}
	}
	return len(input)
}

// write transcribes a rule's body. The innermost captures are last.
func write(out *strings.Builder, body []token, scopes []captures, limit int) {
	for len(body) > 0 && out.Len() <= limit {
		if inner, separator, width := repetition(body); width > 0 {
			for i, turn := range turnsFor(spell(inner), scopes) {
				if i > 0 {
					out.WriteString(separator)
				}
				write(out, inner, append(slices.Clip(scopes), turn), limit)
			}
			body = body[width:]
			continue
		}
		t := body[0]
		if t.isGroup() {
			out.WriteByte(t.text[0])
			write(out, t.inner, scopes, limit)
			out.WriteByte(t.text[len(t.text)-1])
		} else {
			out.WriteString(substitute(t.text, scopes))
		}
		// Signs that touch may be one operator.
		if body = body[1:]; len(body) == 0 || len(t.source)-len(t.text) != len(body[0].source) {
			out.WriteByte(' ')
		}
	}
}

func substitute(text string, scopes []captures) string {
	for _, scope := range slices.Backward(scopes) {
		if taken, found := scope.texts[text]; found {
			return taken
		}
	}
	return strings.TrimPrefix(text, "$")
}

// turnsFor finds the repetition whose variables some text uses.
func turnsFor(text string, scopes []captures) []captures {
	for _, scope := range slices.Backward(scopes) {
		for _, turns := range scope.turns {
			if len(turns) > 0 && turns[0].feeds(text) {
				return turns
			}
		}
	}
	return nil
}

func (c *captures) feeds(text string) bool {
	for name := range c.texts {
		if strings.Contains(text, name) {
			return true
		}
	}
	return len(c.turns) > 0 && turnsFor(text, []captures{*c}) != nil
}
