package javascript

import (
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// thrown holds an expected error while it is looked at.
var thrown = tree.Name("thrown error")

// errorDescription is what a test says of an error that it expects.
type errorDescription struct {
	class, message *tree.Node
	// further are conditions on thrown.
	further []*tree.Node
}

// describeError reads a class, a text, a pattern, an instance, a record of
// fields, or a function that judges the error.
func describeError(args []*tree.Node) (d errorDescription) {
	for _, arg := range args {
		switch {
		case arg.Is(tree.KindFunc):
			d.further = append(d.further, tree.Call(arg, thrown))
		case isNewError(arg) && unicode.IsUpper(rune(arg.Kid(0).Text[0])):
			d.class, d.message = arg.Kid(0), tree.Op("wholeMessage", arg.Kid(1))
		case arg.Is(tree.KindOp) && arg.Text == "subset" && arg.Kid(0).Is(tree.KindRecord):
			d.readFields(arg.Kid(0))
		case arg.Is(tree.KindRecord):
			d.readFields(arg)
		case d.class == nil && d.message == nil && !arg.Is(tree.KindString) && !arg.Is(tree.KindOp):
			d.class = arg
		case d.message == nil:
			d.message = arg
		}
	}
	return d
}

func isNewError(n *tree.Node) bool {
	return n.Is(tree.KindCall) && strings.HasSuffix(n.Kid(0).Text, "Error")
}

func (d *errorDescription) readFields(record *tree.Node) {
	for _, field := range record.Kids {
		if !field.Is(tree.KindPair) {
			continue
		}
		switch key, value := field.Kid(0).Text, field.Kid(1); {
		case key == "message":
			d.message = tree.Op("wholeMessage", value)
		case key == "instanceOf":
			d.class = value
		case key == "name" && value.Is(tree.KindString):
			d.class = tree.Name(value.Text)
		default:
			d.further = append(d.further, equals("==", tree.Member(thrown, key), value))
		}
	}
}

func (d errorDescription) condition(action *tree.Node) *tree.Node {
	return tree.Op("raises", action, d.class, d.message)
}

// expectError asserts that an action throws an error as described, and has the
// error as its value.
func expectError(action *tree.Node, description []*tree.Node, place tree.Span) *tree.Node {
	d := describeError(description)
	if given := d.class; len(description) == 1 && given == description[0] {
		// Only its value tells a class from a function that judges the error.
		held := tree.Name("error description")
		d.class = held
		judged := errorDescription{further: []*tree.Node{tree.Call(held, thrown)}}
		return tree.Block(tree.Bind(held, given), tree.If(isHelper(held), judged.expected(action, place), d.expected(action, place)))
	}
	return d.expected(action, place)
}

func (d errorDescription) expected(action *tree.Node, place tree.Span) *tree.Node {
	body := []*tree.Node{tree.Bind(thrown, tree.Assert(d.condition(action)).At(place))}
	for _, condition := range d.further {
		body = append(body, tree.Assert(condition).At(place))
	}
	return tree.Block(append(body, thrown)...)
}
