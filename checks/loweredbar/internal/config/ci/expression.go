package ci

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// context holds the values that are known, by their names in expressions.
type context map[string]string

// matrixKnown is set when every matrix value is known, so a missing one is empty.
const matrixKnown = "matrix"

// pullRequest is the context of an ordinary change that is ready for review.
func pullRequest(event string) context {
	values := context{"github.event_name": event, "github.event.pull_request.draft": "false", "github.workspace": ".", "env.ACT": "", "github.sha": "$GITHUB_SHA"}
	if event != "push" {
		values["github.ref"], values["github.ref_name"] = "refs/pull/1/merge", "1/merge"
	}
	return values
}

type truth int

const (
	no truth = iota
	maybe
	yes
)

// value is a text, or else only a truth.
type value struct {
	text  string
	known bool
	truth truth
}

func literal(text string) value {
	if text == "" || text == "false" || text == "0" || text == "null" {
		return value{text: text, known: true}
	}
	return value{text: text, known: true, truth: yes}
}

func boolean(b bool) value { return literal(strconv.FormatBool(b)) }

var (
	embedded        = regexp.MustCompile(`(?s)\$\{\{(.*?)\}\}`)
	expressionToken = regexp.MustCompile(`'(?:''|[^'])*'|"[^"]*"|/[^/]*/|[\w$.*-]+|&&|\|\||[=!][=~]|[<>]=?|[!(),]`)
)

// expand fills in the expressions of a text. One that is not known becomes a
// shell variable that is not set.
func (c context) expand(text string) string {
	return embedded.ReplaceAllStringFunc(text, func(expression string) string {
		if v := c.evaluate(expression[3 : len(expression)-2]); v.known && len(v.text) < maxValue {
			return v.text
		}
		return "${EXPRESSION}"
	})
}

const (
	maxValue  = 4096
	maxTokens = 500
)

func (c context) truth(condition string) truth {
	return c.evaluate(embedded.ReplaceAllString(condition, "($1)")).truth
}

func (c context) evaluate(expression string) value {
	p := &parser{context: c, tokens: expressionToken.FindAllString(expression, maxTokens+1)}
	if len(p.tokens) > maxTokens {
		// The part that is not read may overturn the rest.
		return value{truth: maybe}
	}
	return p.or()
}

// parser evaluates the expressions of GitHub Actions and of GitLab's rules.
type parser struct {
	context
	tokens []string
}

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *parser) accept(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) or() value {
	left := p.and()
	for p.accept("||") {
		switch right := p.and(); left.truth {
		case no:
			left = right
		case maybe:
			left = value{truth: max(maybe, right.truth)}
		case yes:
		}
	}
	return left
}

func (p *parser) and() value {
	left := p.comparison()
	for p.accept("&&") {
		switch right := p.comparison(); left.truth {
		case yes:
			left = right
		case maybe:
			left = value{truth: min(maybe, right.truth)}
		case no:
		}
	}
	return left
}

// Comparisons with these only keep a job from running twice, in a fork, or for a bot.
var routine = regexp.MustCompile(`^github\.(repository|repository_owner|event\.pull_request\.head\.repo\.\w+)$|^runner\.|\.result$`)

func (p *parser) comparison() value {
	start := p.tokens
	left := p.operand()
	for _, operator := range []string{"==", "!=", "=~", "!~", "<", ">", "<=", ">="} {
		if !p.accept(operator) {
			continue
		}
		right := p.operand()
		if left.known && right.known && (operator == "==" || operator == "!=") {
			return boolean(strings.EqualFold(left.text, right.text) == (operator == "==") || (left.truth == no && right.truth == no && operator == "=="))
		}
		if strings.Contains(right.text, "[bot]") {
			return boolean(operator == "!=")
		}
		if start[0] == "github.event.action" && operator == "!=" && right.known && !slices.Contains([]string{"opened", "reopened", "synchronize"}, right.text) {
			return boolean(true)
		}
		if routine.MatchString(start[0]) && right.text != "failure" {
			return boolean(true)
		}
		return value{truth: maybe}
	}
	return left
}

func (p *parser) operand() value {
	token := p.next()
	switch {
	case token == "!":
		inner := p.operand()
		if inner.known {
			return boolean(inner.truth == no)
		}
		return value{truth: yes - inner.truth}
	case token == "(":
		inner := p.or()
		p.accept(")")
		return inner
	case token == "" || token == "true" || token == "false" || token == "null" || strings.ContainsAny(token[:1], "0123456789"):
		return literal(token)
	case token[0] == '\'' || token[0] == '"':
		return literal(token[1 : len(token)-1])
	case p.accept("("):
		return p.function(token)
	}
	text, known := p.context[token]
	if (known && !strings.Contains(text, "${")) || (!known && strings.HasPrefix(token, "matrix.") && p.context[matrixKnown] != "") {
		return literal(text)
	}
	return value{truth: maybe}
}

// skipMarker is what the services honour in a commit message anyway.
var skipMarker = regexp.MustCompile(`skip ci|ci skip`)

func (p *parser) function(name string) value {
	var arguments []value
	for len(p.tokens) > 0 && !p.accept(")") {
		arguments = append(arguments, p.or())
		p.accept(",")
	}
	switch name {
	case "always", "success", "succeeded", "succeededOrFailed":
		return boolean(true)
	case "failure", "cancelled", "failed", "canceled":
		return boolean(false)
	case "fromJSON", "fromJson":
		return append(arguments, value{truth: maybe})[0]
	case "and", "or", "not", "eq", "ne":
		return logic(name, arguments)
	}
	if name == "contains" && len(arguments) == 2 && skipMarker.MatchString(arguments[1].text) {
		return boolean(false)
	}
	test := map[string]func(string, string) bool{"contains": strings.Contains, "startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix}[name]
	if test != nil && len(arguments) == 2 && arguments[0].known && arguments[1].known {
		return boolean(test(strings.ToLower(arguments[0].text), strings.ToLower(arguments[1].text)))
	}
	return value{truth: maybe}
}

// logic evaluates the operators that Azure writes as functions.
func logic(name string, arguments []value) value {
	truths := make([]truth, len(arguments))
	for i, argument := range arguments {
		truths[i] = argument.truth
	}
	switch {
	case len(arguments) == 0:
	case name == "and":
		return value{truth: slices.Min(truths)}
	case name == "or":
		return value{truth: slices.Max(truths)}
	case name == "not":
		return value{truth: yes - truths[0]}
	case len(arguments) == 2 && arguments[0].known && arguments[1].known:
		return boolean(strings.EqualFold(arguments[0].text, arguments[1].text) == (name == "eq"))
	}
	return value{truth: maybe}
}
