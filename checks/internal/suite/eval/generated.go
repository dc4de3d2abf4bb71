package eval

import (
	"fmt"
	"math"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const (
	examplesName = "examples"
	// defaultExamples is how many both hypothesis and fast-check try.
	defaultExamples = 100
)

// These hold names as simplified gives them.
var (
	choices   = wordSet("sampledfrom constantfrom oneof")
	constants = wordSet("just constant none")
	// ranged generators take their least and their greatest value first.
	ranged = wordSet("integers floats decimals fractions integer bigint")
)

// property notes how much input a property-based test is tried on.
func (m *machine) property(n *node, s *scope) *value {
	operands := make([]*value, len(n.Kids))
	for i, kid := range n.Kids {
		operands[i] = m.constant(kid, s)
	}
	switch n.Text {
	case "trials":
		if count, known := operands[0].Number(); known {
			m.extend(examplesName, count)
		}
	case "example":
		m.extend("chosen examples", m.extent("chosen examples", 0)+1)
	default:
		m.extend(examplesName, m.extent(examplesName, defaultExamples))
		m.extend("chosen examples", m.extent("chosen examples", 0))
		for i, generator := range operands {
			m.measure(fmt.Sprint(len(operands), " ", i), generator)
		}
	}
	return nilValue
}

// measure notes the bounds of a generator and of those inside it, under a name for its position.
func (m *machine) measure(position string, generator *value) {
	if generator.Kind == tree.KindPair {
		position, generator = generator.Args[0].Text, generator.Args[1]
	}
	filters := 0.0
	for ; generator.IsOp("filtered") || generator.Kind == tree.KindCall && generator.Args[0].Text == "filter"; filters++ {
		if generator = generator.Args[0]; generator.Kind == tree.KindMember && generator.Text == "filter" {
			generator = generator.Args[0]
		}
	}
	if generator.Kind != tree.KindCall || m.exhausted() {
		return
	}
	m.spent += callCost * len(m.extents)
	name, args := simplified(generator.Args[0].Text), generator.Args[1:]
	m.extend(position+" filters", -filters)
	m.extend(position+" values", valuesOf(name, args))
	for bound, size := range boundsOf(name, args) {
		m.extend(position+" "+name+" "+bound, size)
	}
	for i, arg := range args {
		if arg.Kind == tree.KindCall && !choices[name] {
			m.measure(fmt.Sprint(position, " ", name, " ", i), arg)
		}
	}
}

// valuesOf is how many values, or kinds of value, a generator chooses from.
func valuesOf(name string, args []*value) float64 {
	switch {
	case constants[name]:
		return 1
	case name == "booleans", name == "boolean":
		return 2
	case choices[name] && len(args) == 1 && args[0].Kind == tree.KindList:
		return float64(len(args[0].Args))
	case choices[name] && len(args) > 1 && !args[0].Computed:
		return float64(len(args))
	}
	return math.Inf(1)
}

// boundsOf gives a generator's bounds so that larger is wider. One that is not a plain number is left out.
func boundsOf(name string, args []*value) func(func(string, float64) bool) {
	given := map[string]*value{}
	for i, arg := range args {
		fields := []*value{arg}
		if arg.Kind == tree.KindRecord {
			fields = arg.Args
		} else if ranged[name] && i < 2 && arg.Kind != tree.KindPair {
			given[[]string{"min", "max"}[i]] = arg
		}
		for _, field := range fields {
			if field.Kind == tree.KindPair {
				key := strings.TrimSuffix(simplified(field.Args[0].Text), "value")
				given[strings.Replace(key, "length", "size", 1)] = field.Args[1]
			}
		}
	}
	return func(yield func(string, float64) bool) {
		for _, bound := range []string{"min", "max", "minsize", "maxsize"} {
			size, known := given[bound].Number()
			switch {
			case given[bound] == nil && bound == "minsize":
				size, known = 0, true
			case given[bound] == nil, given[bound] == nilValue:
				size, known = math.Inf(1), true
			case strings.HasPrefix(bound, "min"):
				size = -size
			}
			if known && !yield(bound, size) {
				return
			}
		}
	}
}

// predicateResult asserts what a property's predicate returns, unless that is nothing.
func (m *machine) predicateResult(result *value, place suite.Place) *value {
	if result != nilValue {
		m.claim(result, place, m.guards)
	}
	return nilValue
}
