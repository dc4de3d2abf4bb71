package tests

import (
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func isText(c suite.Claim) bool {
	return c.Relation == suite.Contains || c.Relation == suite.Prefix || c.Relation == suite.Suffix || c.Relation == suite.Matches
}

var regexSyntax = regexp.MustCompile(`\\[dwsbDWS]|\[[^\]]*\]|\{[0-9,]+\}|\(\?[a-z]+\)|\.[*+]|[\\^$*+?()]`)

func literalText(c suite.Claim) string {
	if c.Relation == suite.Matches {
		return regexSyntax.ReplaceAllString(c.Expected.Text, "")
	}
	return c.Expected.Text
}

func isAnchoredLiteral(pattern *suite.Value) bool {
	inner := strings.TrimSuffix(strings.TrimPrefix(pattern.Text, "^"), "$")
	return len(inner) == len(pattern.Text)-2 && !strings.ContainsAny(escapedLiteral.ReplaceAllString(inner, ""), `*+?[|{\`)
}

var escapedLiteral = regexp.MustCompile(`\\[\Wnrt]`)

func anchors(c suite.Claim) int {
	switch c.Relation {
	case suite.Prefix, suite.Suffix:
		return 1
	case suite.Matches:
		return len(c.Expected.Text) - len(strings.TrimSuffix(strings.TrimPrefix(c.Expected.Text, "^"), "$"))
	default:
		return 0
	}
}

func compareText(old, now suite.Claim) outcome {
	if old.Negated {
		old, now = now, old
	}
	if !old.Expected.Is(tree.KindString) || !now.Expected.Is(tree.KindString) {
		return compareExpected(old.Expected, now.Expected)
	}
	was, is := literalText(old), literalText(now)
	if old.Relation != now.Relation {
		was, is = regexSyntax.ReplaceAllString(was, ""), regexSyntax.ReplaceAllString(is, "")
	}
	alternatives := now.Relation == suite.Matches && strings.Count(is, "|") > strings.Count(was, "|")
	wildcards := now.Relation == suite.Matches && openRuns(now.Expected.Text) > openRuns(old.Expected.Text)
	switch {
	case anchors(now) < anchors(old), alternatives, wildcards && len(is) <= len(was):
		return looser
	case strings.Contains(is, was):
		return holds
	case strings.Contains(was, is):
		return looser
	}
	return rewritten
}

func openRuns(pattern string) int {
	return strings.Count(pattern, "*") + strings.Count(pattern, "+") + strings.Count(pattern, "?")
}
