package eval

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// compared is the equality of two values under the options of go-cmp. Options
// that only make a comparison possible, such as AllowUnexported, take nothing from it.
func compared(operands []*value) *value {
	subject, expected := subjectFirst(operands[0], operands[1])
	var tolerance *value
	relation := "=="
	op("options", operands[2:]...).Walk(func(option *value) {
		if !option.Is(tree.KindCall) {
			return
		}
		switch name := option.Args[0].Text; {
		case name == "IgnoreFields" && len(option.Args) > 2 && !expected.Is(tree.KindCall):
			for _, field := range option.Args[2:] {
				expected = withWildcard(expected, field.Text[strings.LastIndexByte(field.Text, '.')+1:])
			}
		case name == "SortSlices" && expected.Is(tree.KindList):
			relation = "unordered"
		case name == "EquateApprox" && len(option.Args) == 3:
			tolerance = op("+", option.Args[1:]...)
			if sum := fold("+", option.Args[1:]); sum != nil {
				tolerance = sum
			}
		case strings.HasPrefix(name, "Ignore") && name != "IgnoreUnexported":
			subject = op("options", subject, option)
		}
	})
	if tolerance != nil {
		return op("near", subject, expected, tolerance)
	}
	return op(relation, subject, expected)
}

// withWildcard lets every field of a name, at any depth, have any value.
func withWildcard(v *value, field string) *value {
	if v.Kind == tree.KindPair && v.Args[0].Text == field {
		return suite.NewValue(tree.KindPair, "", v.Args[0], op("any"))
	}
	if v.Kind != tree.KindPair && v.Kind != tree.KindList && v.Kind != tree.KindRecord {
		return v
	}
	parts := slices.Clone(v.Args)
	for i, part := range parts {
		parts[i] = withWildcard(part, field)
	}
	open := suite.NewValue(v.Kind, v.Text, parts...)
	open.Plain = v.Plain
	return open
}
