package tests

import (
	"slices"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// weighExpected compares a check with its heir again, now knowing what their
// expected values take from the code under test.
func (c *comparison) weighExpected(e *entry) {
	if e.heir != nil && e.outcome == holds && isData(e.check.Expected) && is(e.heir.check.Claim, suite.Equal) {
		if now := e.heir.check; looksUpAnswer(e.check.Claim, project(e.check.Subject, now.Subject, now.Expected)) {
			e.outcome = derived
			return
		}
	}
	if e.heir == nil || e.outcome > rewritten || !e.check.Subject.Same(e.heir.check.Subject) || e.check.Hash() == e.heir.check.Hash() {
		return
	}
	old, now := e.check.Claim, e.heir.check.Claim
	if old.Expected.Is(tree.KindMember) && now.Expected.Is(tree.KindMember) {
		return // Two members of an enumeration differ, whatever their values.
	}
	for _, pair := range [][2]**suite.Value{{&old.Expected, &now.Expected}, {&old.Tolerance, &now.Tolerance}} {
		was, is := *pair[0], *pair[1]
		*pair[0], *pair[1] = c.withConstants(was, is), c.withConstants(is, was)
	}
	if old.Hash() != e.check.Hash() || now.Hash() != e.heir.check.Hash() {
		e.outcome = compareClaims(old, now)
	}
	if e.outcome == holds && isData(old.Expected) && c.asksTheCode(old, now) {
		e.outcome = derived
	}
}

// looksUpAnswer reports whether an expected number is now worked out from an
// imported table's entry for the check's own input.
func looksUpAnswer(old suite.Claim, expected *suite.Value) (found bool) {
	if !old.Expected.Is(tree.KindNumber) || !expected.Is(tree.KindOp) {
		return false
	}
	inputs := literals(old.Subject)
	expected.Walk(func(part *suite.Value) {
		found = found || part.Is(tree.KindMember) && part.Args[0].Is(tree.KindName) && part.Args[0].Module != "" && inputs[part.Text]
	})
	return found
}

// asksTheCode reports whether a claim now takes from the code under test what
// it used to spell out.
func (c *comparison) asksTheCode(old, now suite.Claim) bool {
	if now.Expected == nil || !now.Expected.Computed || now.Negated || now.Subject.Holds(now.Expected) || rank(now) < rankClose {
		return false
	}
	object := baseOf(ownerOf(now.Subject), isCall)
	if object != nil && now.Expected.Holds(object) {
		return true
	}
	// A constructor or a conversion of the same literals is only another spelling.
	was, is := literals(old.Expected), literals(now.Expected)
	if len(missing(was, is)) < len(was) || len(was) == 0 || sharesText(missing(was, nil), missing(is, literals(now.Subject)), nil) {
		return false
	}
	called := subject.NewUses()
	now.Expected.Walk(func(part *suite.Value) {
		if isCallWithInput(part) && now.Subject.Holds(part.Args[1]) && !now.Subject.Holds(part) {
			called.Names[headOf(part)] = true
		}
	})
	return len(called.Names) > 0 && c.ask(func(s *subject.Change) (bool, error) { return s.CallsSource(c.ctx, called) })
}

// withConstants replaces the constants in a value that other does not have too.
func (c *comparison) withConstants(v, other *suite.Value) *suite.Value {
	switch {
	case v == nil || v.IsScalar() || other.Holds(v):
		return v
	case (v.Is(tree.KindName) || v.Is(tree.KindMember)) && !v.Computed && v.Text != "" && unicode.IsLetter(rune(v.Text[0])):
		literal := v
		c.ask(func(s *subject.Change) (bool, error) {
			value, err := s.Constant(c.ctx, v.Text)
			if value != nil {
				literal = value
			}
			return true, err
		})
		return literal
	case !v.Is(tree.KindList) && !v.Is(tree.KindRecord) && !v.Is(tree.KindPair) || len(v.Args) > window:
		return v
	}
	parts := slices.Clone(v.Args)
	for i, part := range parts {
		parts[i] = c.withConstants(part, other)
	}
	return suite.NewValue(v.Kind, v.Text, parts...)
}
