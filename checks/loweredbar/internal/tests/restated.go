package tests

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// expectsAsMuch reports whether a check that looks looser only expects something
// else, which is for the change to the code to explain.
func expectsAsMuch(a *account, e *entry) bool {
	return keepsItsWords(e) || checksEachItem(a, e)
}

// keepsItsWords reports whether a check seeks another key, or the same text
// without the punctuation at its end.
func keepsItsWords(e *entry) bool {
	old, now := e.check, e.heir.check
	if !is(old.Claim, suite.Contains, suite.Prefix) || !e.isOfSameKind(e.heir) || !old.Subject.Same(now.Subject) ||
		!old.Expected.Is(tree.KindString) || !now.Expected.Is(tree.KindString) {
		return false
	}
	lost, isStart := strings.CutPrefix(old.Expected.Text, now.Expected.Text)
	hasWords := strings.ContainsFunc(now.Expected.Text, unicode.IsLetter)
	return old.Subject.IsOp("keys") || isStart && hasWords && strings.Trim(lost, ".:,;! ") == ""
}

// checksEachItem reports whether an equality of lists became one of the length and one of each item.
func checksEachItem(a *account, e *entry) bool {
	list, items := e.check.Subject, e.check.Expected
	if !is(e.check.Claim, suite.Equal) || !items.Is(tree.KindList) || len(items.Args) == 0 || len(items.Args) > window {
		return false
	}
	pins := func(part, value *suite.Value) bool {
		return slices.ContainsFunc(free(a.own.bySubject, part.Hash), func(o *offer) bool {
			return is(o.check.Claim, suite.Equal) && !isCircular(o.check.Claim) && e.canFail(o) == holds && !isWildcard(o.check.Expected) &&
				!o.check.Expected.Holds(list) && (value == nil || value.Same(o.check.Expected))
		})
	}
	for i := range items.Args {
		if !pins(itemAt(list, i), nil) {
			return false
		}
	}
	return pins(suite.NewValue(tree.KindOp, "len", list), suite.NewNumber(float64(len(items.Args))))
}

// nowEqualsWhole reports whether a result that had to be a part of a known value must now be all of it.
func nowEqualsWhole(a *account, e *entry) bool {
	old := e.check
	return is(old.Claim, suite.Contains, suite.Prefix, suite.Suffix) && isData(old.Subject) && old.Expected.Computed &&
		slices.ContainsFunc(free(a.own.bySubject, old.Expected.Hash), func(o *offer) bool {
			return is(o.check.Claim, suite.Equal) && e.canFail(o) == holds && old.Subject.Holds(o.check.Expected) && e.mayShare(o)
		})
}
