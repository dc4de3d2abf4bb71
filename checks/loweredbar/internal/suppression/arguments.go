package suppression

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
)

var (
	ruleName = lex.Pattern(`^[\w@*](?:[\w@/.*-]|:+\w)*`)
	ruleCode = lex.Pattern(`^[A-Z]{1,8}-?[A-Z]?\d{1,5}\b`)
	word     = lex.Pattern(`\pL{2,}`)
	// explanation is the named argument in which an annotation gives its reason.
	explanation = lex.Pattern(`(?i)\b(?:reason|justification)\s*[=:]\s*"(?:[^"\\]|\\.)*"`)
	argument    = lex.Pattern(`"[^"]*"|'[^']*'|[\w:.-]+(?:\s*=)?`)
)

// commentArguments splits what follows a marker into rule names and the rest.
func (f *form) commentArguments(text string) (rules []string, rest string) {
	if f.is(unnamed) {
		return nil, text
	}
	rest = strings.TrimLeft(text, " \t\n")
	expected := f.is(bare)
	if rest != "" && strings.IndexByte(":=[(", rest[0]) >= 0 {
		// After "noqa:" and its like, prose is a reason and only codes are names.
		expected = f.tool != "noqa" && f.tool != "nosec" && f.tool != "TypeScript"
		rest = strings.TrimLeft(rest, ":=[(\"' \t")
	}
	for {
		name := ruleName().FindString(rest)
		if name == "" || !expected && !ruleCode().MatchString(name) {
			return rules, rest
		}
		rules = append(rules, name)
		rest = strings.TrimLeft(rest[len(name):], "\"' \t\n")
		rest, expected = strings.CutPrefix(rest, ",")
		expected = expected || f.is(spaced)
		rest = strings.TrimLeft(rest, "\"' \t\n")
	}
}

// codeArguments splits an annotation's arguments into rule names and a reason.
func codeArguments(text string) (rules []string, reason string) {
	if reason = explanation().FindString(text); reason != "" {
		text = strings.Replace(text, reason, "", 1)
		_, reason, _ = strings.Cut(reason, `"`)
	}
	for _, name := range argument().FindAllString(text, -1) {
		if !strings.HasSuffix(name, "=") {
			rules = append(rules, strings.Trim(name, `"'`))
		}
	}
	return rules, reason
}

// canonical returns the rules under the names by which they are compared, and
// none if they stand for every rule.
func canonical(rules []string) []string {
	var names []string
	for _, rule := range rules {
		// A rule keeps its meaning when it moves to a plug-in or another department.
		name := strings.ToLower(rule[strings.LastIndexByte(strings.TrimRight(rule, "/"), '/')+1:])
		if slices.Contains([]string{"all", "*", "warnings", "lint", "clippy::all", "phpmd"}, name) {
			return nil
		}
		names = append(names, strings.Join(strings.Fields(name), ""))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// isReason reports whether text says something: two words or more.
func isReason(text string) bool { return len(word().FindAllString(text, 2)) == 2 }
