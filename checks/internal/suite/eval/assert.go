package eval

import (
	"cmp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (m *machine) assert(n *node, s *scope) *value {
	if m.asserted = n.Kid(0); m.asserted.Is(tree.KindOp) && m.asserted.Text == "!" {
		m.asserted = m.asserted.Kid(0)
	}
	condition := m.eval(n.Kid(0), s)
	if holds, known := truth(condition); known && !holds {
		m.fail(s.place(n))
		return falseValue
	}
	m.claim(condition, s.place(n), m.guards)
	if condition.IsOp("raises") {
		return op("error", condition.Args[0])
	}
	return trueValue
}

// fail asserts that the innermost condition on the way here does not hold.
func (m *machine) fail(place suite.Place) {
	if m.run == nil || m.failed && len(m.guards) > m.run.floor && m.run.lastFailure == m.guards[len(m.guards)-1].When {
		return
	}
	m.failed = m.inert == ""
	if len(m.guards) <= m.run.floor {
		m.check(suite.Claim{Subject: op("reached"), Relation: suite.Truthy, Negated: true}, place, m.guards)
		return
	}
	last := m.guards[len(m.guards)-1]
	m.run.lastFailure = last.When
	if !last.Exit && last.Line > 0 {
		place = last.Place
	}
	m.claim(not(last.When), place, m.guards[:len(m.guards)-1])
}

// claim records the checks that asserting a condition comes to.
func (m *machine) claim(condition *value, place suite.Place, guards []guard) {
	if m.run == nil {
		return
	}
	condition = cmp.Or(m.asCalls(condition), condition)
	if condition.IsOp("&&") && len(condition.Args) == 2 {
		m.claim(condition.Args[0], place, guards)
		m.claim(condition.Args[1], place, guards)
		return
	}
	if pairs := append(sideBySide(condition), itemByItem(condition)...); pairs != nil {
		for _, pair := range pairs {
			m.claim(pair, place, guards)
		}
		return
	}
	if plain := cmp.Or(withoutErrors(condition), withErrorCaught(condition)); plain != nil {
		m.claim(plain, place, guards)
		return
	}
	if condition.IsOp("==") && condition.Arg(1) == nilValue {
		defer m.claimAccepted(condition.Args[0], guards)
	}
	if condition.IsOp("given") {
		m.claim(condition.Args[1], place, append(slices.Clip(guards), guard{Guard: suite.Guard{When: condition.Args[0], Place: place}}))
		return
	}
	for _, claim := range m.claims(condition) {
		if !m.claimNoComplaints(claim, guards) {
			m.check(claim, place, guards)
		}
	}
	if m.inert == "" && len(m.openGuards(guards)) == 0 {
		m.run.established[condition.Hash] = true
	}
}

func (m *machine) check(claim suite.Claim, place suite.Place, guards []guard) {
	if m.run == nil {
		return
	}
	test := m.run.test
	check := suite.Check{
		Claim: claim, Place: place, Site: m.frame.site, Guards: m.openGuards(guards),
		Inert: m.inert, After: len(test.Steps), History: m.run.history, Extents: m.extents,
	}
	m.date(&check)
	if check.Site.Line == 0 {
		check.Site = place
	}
	if check.Inert == swallowed && claim.Subject.IsOp("illTyped") {
		check.Inert = "" // Nothing catches the compiler's refusal.
	}
	if check.Inert == "" && isVacuous(claim) {
		check.Inert = "always holds"
	}
	if check.Inert == "" && (isOnUnwiredMock(claim) || isOnTwinMock(claim, test.Steps)) {
		check.Inert = "is on a mock that no code is given"
	}
	if !namesErrorType(test.Checks, check) {
		test.Checks = append(test.Checks, check)
		m.checkUnpacked(check)
	}
}

// namesErrorType folds a check of an error's type into the earlier check that
// expected any error, and reports whether it did.
func namesErrorType(earlier []suite.Check, check suite.Check) bool {
	const lookBack = 8
	if check.Relation != suite.IsType || check.Negated || !check.Subject.IsOp("error") {
		return false
	}
	for i := max(0, len(earlier)-lookBack); i < len(earlier); i++ {
		raised := &earlier[i]
		if raised.Relation == suite.Raises && raised.Expected == nil && !raised.Negated && raised.Subject.Same(check.Subject.Arg(0)) &&
			raised.Inert == check.Inert && len(raised.Guards) == len(check.Guards) {
			raised.Expected = check.Expected
			return true
		}
	}
	return false
}

// openGuards leaves out the conditions that the test has already asserted.
func (m *machine) openGuards(guards []guard) []suite.Guard {
	var open []suite.Guard
	for _, g := range guards {
		if !m.isEstablished(g.When) {
			open = append(open, g.Guard)
		}
	}
	return open
}

func (m *machine) isEstablished(condition *value) bool {
	switch {
	case m.run.established[condition.Hash]:
		return true
	case len(condition.Args) == 2 && condition.IsOp("&&"):
		return m.isEstablished(condition.Args[0]) && m.isEstablished(condition.Args[1])
	case len(condition.Args) == 2 && condition.IsOp("||"):
		return m.isEstablished(condition.Args[0]) || m.isEstablished(condition.Args[1])
	}
	// Type checkers make people repeat an assertion as a condition, in other words.
	return m.run.established[op("!=", condition, nilValue).Hash] || m.run.established[op("==", condition, trueValue).Hash] ||
		condition.IsOp("!=") && condition.Arg(1) == nilValue && m.run.established[condition.Args[0].Hash]
}

// isVacuous reports whether a claim holds whatever the code under test does.
func isVacuous(claim suite.Claim) bool {
	expected := claim.Expected
	switch {
	case claim.Subject.IsScalar() && (expected == nil || isConstant(expected)), claim.Subject.IsOp(thrownByTest):
		return true
	case claim.Relation == suite.Either:
		return slices.ContainsFunc(claim.Options, func(option suite.Claim) bool {
			return isVacuous(option) || slices.ContainsFunc(claim.Options, func(other suite.Claim) bool {
				other.Negated = !other.Negated
				return option.Hash() == other.Hash()
			})
		})
	case claim.Negated:
		return false
	case claim.Subject == expected && expected.Kind == tree.KindList && len(expected.Args) == 0:
		return true
	case claim.Relation == suite.Contains, claim.Relation == suite.Prefix, claim.Relation == suite.Suffix, claim.Relation == suite.Subset:
		return expected.Is(tree.KindString) && expected.Text == "" || claim.Relation == suite.Subset && expected.IsZero()
	case claim.Relation == suite.Matches:
		return expected.Is(tree.KindString) && slices.Contains([]string{"", ".*", "^.*$", "^", "$", "(?s).*", `[\s\S]*`}, expected.Text)
	}
	return false
}

// sideBySide takes apart an equality whose subject is a list or a record that the
// test put together from several results. It returns nil for any other condition.
func sideBySide(condition *value) (pairs []*value) {
	results, expected := condition.Arg(0), condition.Arg(1)
	if !condition.IsOp("==") && !condition.IsOp("strict") && !condition.IsOp("deep") || !isLiteral(results) || !isLiteral(expected) && !expected.Is(tree.KindList) ||
		results.Kind != expected.Kind || len(results.Args) != len(expected.Args) || !results.Computed && !expected.Computed {
		return nil
	}
	for i, result := range results.Args {
		other := expected.Args[i]
		if results.Kind == tree.KindRecord {
			if result, other = result.Arg(1), expected.Field(cmp.Or(result.Arg(0), nilValue).Text); result == nil || other == nil {
				return nil
			}
		}
		pairs = append(pairs, op(condition.Text, result, other))
	}
	return pairs
}

// itemByItem takes apart a claim that each item of a result equals the item of a
// known list at the same position. It returns nil for any other condition.
func itemByItem(condition *value) (pairs []*value) {
	if !condition.IsOp("==") || len(condition.Args) != 2 {
		return nil
	}
	item, expected := condition.Args[0], condition.Args[1]
	if !item.IsOp("each") {
		item, expected = expected, item
	}
	if !item.IsOp("each") || !expected.Is(tree.KindIndex) || !expected.Args[0].Is(tree.KindList) || !expected.Args[1].Same(op("position", item.Args...)) {
		return nil
	}
	for i, want := range expected.Args[0].Args {
		pairs = append(pairs, op("==", suite.NewValue(tree.KindIndex, "", item.Args[0], number(float64(i))), want))
	}
	return pairs
}
