package eval

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// inVariants declares a test once for each variant of the first of its fixtures
// that has variants and no row yet. It reports whether there is such a fixture.
func (m *machine) inVariants(test *node, s *scope) bool {
	name := m.variedFixture(test.Kid(1), s, nil)
	if name == "" {
		return false
	}
	item := tree.Name("variant")
	m.each(tree.Each(item, tree.Variants(name), tree.Fixture(tree.Variant(name).Text, item), test).At(test.Span), s)
	return true
}

// variedFixture looks through the names that a body reads at its top level.
func (m *machine) variedFixture(body *node, s *scope, seen []string) string {
	for _, n := range body.Kids {
		if !n.Is(tree.KindName) || slices.Contains(seen, n.Text) || m.exhausted() {
			continue
		}
		m.spent++
		seen = append(seen, n.Text)
		fixture := m.lookup(n.Text, s)
		if fixture == nil || !fixture.declaration.Is(tree.KindFixture) {
			continue
		}
		if fixture.home.variables[tree.Variants(n.Text).Text] != nil && s.find(tree.Variant(n.Text).Text) == nil {
			return n.Text
		}
		if name := m.variedFixture(fixture.declaration.Kid(0), s, seen); name != "" {
			return name
		}
	}
	return ""
}
