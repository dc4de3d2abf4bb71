package eval

import (
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// messageClaim is what a test says of an error's message: a part of it, a pattern,
// or inside the operator "wholeMessage", all of it.
func (m *machine) messageClaim(message, expected *value) suite.Claim {
	isWhole := expected.IsOp("wholeMessage")
	if isWhole {
		expected = expected.Args[0]
	}
	switch {
	case expected.IsOp("regex"):
		return pattern(message, expected)
	case expected.IsOp("matches") && len(expected.Args) == 1:
		return pattern(message, expected.Args[0])
	case expected.IsOp("contains") && len(expected.Args) == 1:
		expected = expected.Args[0]
	case isWhole:
		return m.equality(message, expected, suite.Usual)
	}
	return suite.Claim{Subject: message, Relation: suite.Contains, Expected: expected}
}

// withErrorFields takes apart the expectation of an error that a record describes.
// It returns nil for any other condition.
func withErrorFields(condition *value) *value {
	record := condition.Arg(1)
	if !condition.IsOp("raises") || !record.Is(tree.KindRecord) || !record.Plain || !isLiteral(record) {
		return nil
	}
	thrower, class, message, further := condition.Args[0], nilValue, condition.Args[2], trueValue
	for _, field := range record.Args {
		switch key, want := field.Arg(0), field.Arg(1); {
		case want == nil:
			return nil
		case key.Text == "message":
			message = op("wholeMessage", want)
		case key.Text == "instanceOf":
			class = want
		case key.Text == "name" && want.Is(tree.KindString):
			class = suite.NewValue(tree.KindName, want.Text)
		default:
			further = and(further, op("==", suite.NewValue(tree.KindMember, key.Text, op("error", thrower)), want))
		}
	}
	if class.Is(tree.KindRecord) {
		return nil
	}
	if further == trueValue {
		return op("raises", thrower, class, message)
	}
	return and(op("raises", thrower, class, message), further)
}
