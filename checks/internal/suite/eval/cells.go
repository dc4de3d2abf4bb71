package eval

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/datafile"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// These hold names as simplified gives them.
var (
	toNumber = wordSet(`int float number integer parseint parsefloat parsedouble parselong toi tof toint todouble intval floatval atoi
		asint aslong asdouble asi64 asu64 asf64 getint32 getdouble`)
	unchanged = wordSet("astext asboolean asbool getstring getboolean tos string tosym")
	trimmers  = wordSet("strip rstrip trim trimspace chomp")
	// advancers take a row off a reader, as is done with a heading.
	advancers = wordSet("next shift readline arrayshift")
)

// dataCall computes a call that reads a row or converts a cell, and returns nil for any other.
func (m *machine) dataCall(callee *value, args []*value) *value {
	if isOwnCode(callee) {
		return nil
	}
	name, operands := simplified(callee.Text), args
	if owner := callee.Arg(0); callee.Kind == tree.KindMember && (owner.Kind != tree.KindName || m.classes[owner] != nil && len(args) == 0) {
		operands = append([]*value{owner}, args...)
	}
	if len(operands) == 0 {
		return nil
	}
	first := operands[0]
	switch {
	case getters[name] && callee.Arg(0) == first && first.Kind == tree.KindRecord && m.readable(first) && len(args) > 0 && args[0].IsScalar():
		return cmp.Or(m.storedField(first, args[0].Text), (&value{Args: args}).Arg(1), nilValue)
	case advancers[name] && first.Kind == tree.KindCall && m.content(first).Is(tree.KindList):
		m.data.consumed[first]++
		return op("heading")
	case m.data.cells[first] != "":
		return m.convert(callee, first, operands[1:])
	}
	return nil
}

func (m *machine) convert(callee, cell *value, rest []*value) *value {
	name, file := simplified(callee.Text), m.data.cells[cell]
	_, notNumber := strconv.ParseFloat(strings.TrimSpace(cell.Text), 64)
	var result *value
	switch isText := cell.Kind == tree.KindString; {
	case unchanged[name], views[name]:
		return cell
	case toNumber[name] && notNumber == nil:
		result = m.adopt(suite.ParseNumber(strings.TrimSpace(cell.Text)), file)
	case name == "cell" && isText:
		result = m.typedCell(cell)
	case trimmers[name] && isText:
		result = m.adopt(suite.NewValue(tree.KindString, strings.TrimSpace(cell.Text)), file)
	case name == "split" && isText && len(rest) == 1 && rest[0].Kind == tree.KindString:
		cells := tree.List()
		for text := range strings.SplitSeq(cell.Text, rest[0].Text) {
			cells.Kids = append(cells.Kids, tree.String(text))
		}
		result = m.literal(cells, file)
	case isText && isDecoder(callee) && len(rest) < 2:
		return m.decodeLine(cell)
	}
	if result != nil && callee.Module == "strconv" {
		return suite.NewValue(tree.KindList, "", result, nilValue)
	}
	return result
}

// typedCell converts a cell as a runner does for a parameter that is not a text.
func (m *machine) typedCell(cell *value) *value {
	if strings.TrimSpace(cell.Text) == "" {
		return nilValue
	}
	return cmp.Or(m.decodeLine(cell), m.adopt(suite.NewValue(tree.KindString, strings.TrimSpace(cell.Text)), m.data.cells[cell]))
}

// decodeLine reads one line of JSON Lines. Its parts have no place but the line's.
func (m *machine) decodeLine(line *value) *value {
	lowered := datafile.Lower(".json", []byte(line.Text), datafile.Document)
	if lowered == nil {
		return nil
	}
	lowered.Walk(func(n *node) bool {
		n.Span = m.rows[line].Span
		return true
	})
	return m.literal(lowered, m.data.cells[line])
}

// noteDecoder remembers where a call writes what it decodes.
func (m *machine) noteDecoder(call *value) {
	if target := call.Arg(max(1, len(call.Args)-1)); target.IsOp("written") && isDecoder(call.Args[0]) {
		m.data.decodedBy[target] = call
	}
}

// storedField finds a field, which a decoder may have given another spelling, or returns nil.
func (m *machine) storedField(record *value, name string) *value {
	if field := record.Field(name); field != nil || m.data.cells[record] == "" {
		return field
	}
	wanted := []string{simplified(name)}
	if m.language.Accessors {
		wanted = append(wanted, strings.TrimPrefix(wanted[0], "get"), strings.TrimPrefix(wanted[0], "is"))
	}
	for _, field := range record.Args {
		if key := field.Args[0].Text; slices.Contains(wanted, simplified(key)) || slices.Contains(m.data.fieldNames[key], name) {
			return field.Args[1]
		}
	}
	return nil
}

// applied returns a function that calls a library's on an item, so that rows can be mapped through it.
func (m *machine) applied(function *value) *value {
	s, item := &scope{path: m.path}, tree.Name("item")
	s.declare("function", function)
	if function.Text == "Boolean" {
		return m.function(tree.Func("", []*node{item}, item), s)
	}
	return m.function(tree.Func("", []*node{item}, tree.Return(tree.Call(tree.Name("function"), item))), s)
}
