package eval

import (
	"math"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const turnsName = "turns"

// countedLoop runs a loop in the style of C whose bounds say something, and reports whether it is one.
func (m *machine) countedLoop(n *node, s *scope) bool {
	condition, body := n.Kid(0), n.Kid(1)
	counter, limit := condition.Kid(0), condition.Kid(1)
	if !condition.Is(tree.KindOp) || !counter.Is(tree.KindName) || opposites[condition.Text] == "" {
		return false
	}
	stride := strideOf(body, counter.Text)
	from, isKnown := m.eval(counter, s).Number()
	if stride == 0 || !isKnown {
		return false
	}
	length := limit
	if limit.Is(tree.KindOp) && limit.Text == "-" && condition.Text == "<" {
		length = limit.Kid(0)
	}
	if length.Is(tree.KindOp) && length.Text == "len" && condition.Text == "<" {
		if length == limit && from == 0 && stride == 1 {
			m.each(tree.Each(tree.List(counter), tree.Op("enumerate", limit.Kid(0)), body), s)
			return true
		}
		return m.overPart(n, s)
	}
	to, isKnown := m.constant(limit, s).Number()
	if len(condition.Text) == 2 && condition.Text != "!=" {
		to += math.Copysign(1, stride)
	}
	if isKnown {
		m.inTurns(math.Ceil((to-from)/stride), func() { m.repeat(body, s) })
	}
	return isKnown
}

// overPart runs a loop that counts through only some of a list's items.
func (m *machine) overPart(n *node, s *scope) bool {
	depth := len(m.guards)
	m.guards = append(m.guards, guard{Guard: suite.Guard{When: op("among", m.eval(n.Kid(0).Kid(0), s)), Place: s.place(n)}})
	m.repeat(n.Kid(1), s)
	m.guards = slices.Delete(m.guards, depth, depth+1)
	return true
}

// strideOf is what a loop's last statement adds to its counter, or 0.
func strideOf(body *node, counter string) float64 {
	last := body.Kid(lastIndex(body))
	if last.Is(tree.KindBlock) {
		return strideOf(last, counter)
	}
	sum := last.Kid(1)
	if !last.Is(tree.KindAssign) || last.Kid(0).Dotted() != counter || !sum.Is(tree.KindOp) || !sum.Kid(1).Is(tree.KindNumber) {
		return 0
	}
	stride, _ := suite.ParseNumber(sum.Kid(1).Text).Number()
	return map[string]float64{"+": stride, "-": -stride}[sum.Text]
}

// turnsOver is the length of a range of numbers, if that is known.
func turnsOver(items *value) (turns float64, known bool) {
	bounds := []float64{0, 0, 1}
	switch {
	case items.IsOp("count"), items.IsOp("entries"):
		return items.Arg(0).Number()
	case !items.IsOp("range") || len(items.Args) > len(bounds):
		return 0, false
	}
	for i, bound := range items.Args {
		if bounds[i], known = bound.Number(); !known {
			return 0, false
		}
	}
	return math.Ceil((bounds[1] - bounds[0]) / bounds[2]), bounds[2] != 0
}

// overNumbers runs a loop over a range of a known length, and reports whether it is one.
func (m *machine) overNumbers(n *node, items *value, s *scope) bool {
	turns, known := turnsOver(items)
	if !known {
		return false
	}
	if m.mayCheck(n.Kid(2), s, 0) {
		// The checks are the same whatever the bounds; their extent tells the rest.
		items = op(map[bool]string{false: "count", true: "entries"}[items.IsOp("entries")], op("turn", boolean(m.extent(turnsName, 0) > 0)))
	}
	m.inTurns(turns, func() { m.unknownTurns(n, items, s) })
	return true
}

func (m *machine) mayCheck(body *node, s *scope, depth int) (found bool) {
	const deepest = 2
	body.Walk(func(n *node) bool {
		found = found || n.Kind == tree.KindAssert || n.Kind == tree.KindFail || n.Kind == tree.KindTest
		if !found && depth < deepest && n.Kind == tree.KindCall && n.Kid(0).Is(tree.KindName) {
			helper := m.closures[m.read(n.Kid(0).Text, s)]
			found = helper != nil && m.mayCheck(helper.node, helper.scope, depth+1)
		}
		return !found
	})
	return found
}

// inTurns runs a body that a loop repeats so many times.
func (m *machine) inTurns(turns float64, body func()) {
	if turns <= 0 {
		return
	}
	outer := m.extents
	m.extend(turnsName, turns*m.extent(turnsName, 1))
	body()
	m.extents = outer
	m.step(op(turnsName, number(turns)), true)
}

func (m *machine) extent(name string, otherwise float64) float64 {
	if at := slices.IndexFunc(m.extents, func(e suite.Extent) bool { return e.Name == name }); at >= 0 {
		return m.extents[at].Size
	}
	return otherwise
}

// extend sets an extent of the checks that follow.
func (m *machine) extend(name string, size float64) {
	m.extents = slices.DeleteFunc(slices.Clone(m.extents), func(e suite.Extent) bool { return e.Name == name })
	m.extents = append(m.extents, suite.Extent{Name: name, Size: size})
}
