package eval

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// maxFoldedString keeps repeated doubling from filling the memory.
const maxFoldedString = 1 << 16

var (
	nilValue   = suite.NewValue(tree.KindNil, "")
	trueValue  = suite.NewValue(tree.KindBool, "true")
	falseValue = suite.NewValue(tree.KindBool, "false")
)

func op(name string, operands ...*value) *value {
	return suite.NewValue(tree.KindOp, name, operands...)
}

func boolean(holds bool) *value {
	if holds {
		return trueValue
	}
	return falseValue
}

func number(n float64) *value { return suite.NewNumber(n) }

// truth reports what a condition comes to, if that is known.
func truth(v *value) (holds, known bool) {
	switch {
	case v.IsScalar():
		return !v.IsZero(), true
	case v.Kind == tree.KindFunc, isLiteral(v) && len(v.Args) > 0:
		return true, true
	}
	return false, false
}

var opposites = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

func not(v *value) *value {
	if holds, known := truth(v); known {
		return boolean(!holds)
	}
	switch {
	case v.Kind != tree.KindOp:
	case v.Text == "!" && len(v.Args) == 1:
		return v.Args[0]
	case len(v.Args) != 2:
	case v.Text == "&&":
		return or(not(v.Args[0]), not(v.Args[1]))
	case v.Text == "||":
		return and(not(v.Args[0]), not(v.Args[1]))
	case opposites[v.Text] != "":
		return op(opposites[v.Text], v.Args...)
	}
	return op("!", v)
}

func and(a, b *value) *value { return connect("&&", false, a, b) }
func or(a, b *value) *value  { return connect("||", true, a, b) }

// connect joins two conditions, either of which settles the whole when it is decisive.
func connect(name string, decisive bool, a, b *value) *value {
	if holds, known := truth(a); known {
		if holds == decisive {
			return a
		}
		return b
	}
	if b.Kind == tree.KindBool {
		if holds, _ := truth(b); holds == decisive {
			return b
		}
		return a
	}
	if a.Same(b) {
		return a
	}
	return op(name, a, b)
}

// choose is the value of a conditional expression.
func choose(condition, then, otherwise *value) *value {
	switch {
	case then.Same(otherwise) && (then.Kind != tree.KindFunc || then == otherwise):
		return then
	case then.Same(falseValue):
		return and(not(condition), otherwise)
	case then.Same(trueValue):
		return or(condition, otherwise)
	case otherwise.Same(falseValue):
		return and(condition, then)
	case otherwise.Same(trueValue):
		return or(not(condition), then)
	}
	return op("if", condition, then, otherwise)
}

// fold computes an operator where it can, and else returns nil.
func fold(name string, args []*value) *value {
	switch {
	case name == "append" && len(args) > 0 && (args[0] == nilValue || args[0].Kind == tree.KindList && !args[0].Shared):
		return suite.NewValue(tree.KindList, "", slices.Concat(args[0].Args, args[1:])...)
	case name == "+" && len(args) > 2:
		sum := args[0]
		for _, next := range args[1:] {
			sum = cmp.Or(fold(name, []*value{sum, next}), op(name, sum, next))
		}
		return sum
	case len(args) == 1:
		return foldUnary(name, args[0])
	case len(args) == 2:
		return foldBinary(name, args[0], args[1])
	}
	return nil
}

func foldUnary(name string, a *value) *value {
	x, isNumber := a.Number()
	switch {
	case name == "!":
		return not(a)
	case name == "-" && isNumber:
		return number(-x)
	case name == "abs" && isNumber:
		return number(math.Abs(x))
	case name == "len" && (isLiteral(a) || a == nilValue):
		return number(float64(len(a.Args)))
	case name == "len" && a.Kind == tree.KindString:
		return number(float64(len(a.Text)))
	case (name == "empty" || name == "blank") && (isLiteral(a) || a.IsScalar()):
		return boolean(a.IsZero())
	}
	return nil
}

func foldBinary(name string, a, b *value) *value {
	if name == "==" || name == "!=" || name == "loose" || name == "strict" || name == "deep" {
		equal := foldEqual(a, b)
		if equal != nil && name == "!=" {
			return not(equal)
		}
		return equal
	}
	x, aIsNumber := a.Number()
	y, bIsNumber := b.Number()
	switch {
	case aIsNumber && bIsNumber, aIsNumber && b == nilValue, bIsNumber && a == nilValue:
		return foldNumbers(name, x, y)
	case a.IsScalar() && b.IsScalar():
		return foldStrings(name, a.Text, b.Text)
	case name == "+" && a.Kind == tree.KindList && isLiteral(a) && b.Kind == tree.KindList && isLiteral(b) && len(a.Args) < maxFoldedString:
		return suite.NewValue(tree.KindList, "", slices.Concat(a.Args, b.Args)...)
	case name == "contains" && a.Kind == tree.KindList && isConstant(a) && b.IsScalar():
		return boolean(slices.ContainsFunc(a.Args, b.Same))
	case a.IsOp("len") && bIsNumber && (name == ">=" && y <= 0 || name == ">" && y < 0):
		return trueValue
	case a.IsOp("len") && bIsNumber && name == "<" && y <= 0:
		return falseValue
	}
	return nil
}

func isConstant(v *value) bool {
	return v.IsScalar() || (isLiteral(v) || v.Kind == tree.KindPair) && !v.Computed && !slices.ContainsFunc(v.Args, func(part *value) bool {
		return !isConstant(part)
	})
}

func foldEqual(a, b *value) *value {
	if b == nilValue || b.Kind == tree.KindBool {
		a, b = b, a
	}
	switch {
	case a == nilValue && b.IsScalar():
		return boolean(b.IsZero()) // A field that a row leaves out is the zero of its type.
	case a == nilValue && (b.Kind == tree.KindFunc || (b.Kind == tree.KindList || b.Kind == tree.KindRecord) && !b.Shared):
		return falseValue
	case isConstant(a) && isConstant(b):
		return boolean(a.Same(b))
	case (a == nilValue || a.Kind == tree.KindBool) && isCondition(b):
		if a.IsZero() {
			return not(b)
		}
		return b
	}
	return nil
}

func foldNumbers(name string, x, y float64) *value {
	switch name {
	case "+":
		return number(x + y)
	case "-":
		return number(x - y)
	case "*":
		return number(x * y)
	case "/":
		if y != 0 {
			return number(x / y)
		}
	case "//":
		if y != 0 {
			return number(math.Floor(x / y))
		}
	case "%":
		if x >= 0 && y > 0 {
			return number(math.Mod(x, y))
		}
	case "**":
		return number(math.Pow(x, y))
	case "<<":
		return number(x * math.Pow(2, y))
	case "<", ">=":
		return boolean(x < y == (name == "<"))
	case ">", "<=":
		return boolean(x > y == (name == ">"))
	}
	return nil
}

func foldStrings(name, a, b string) *value {
	switch name {
	case "+":
		if len(a)+len(b) <= maxFoldedString {
			return suite.NewValue(tree.KindString, a+b)
		}
	case "contains":
		return boolean(strings.Contains(a, b))
	case "prefix":
		return boolean(strings.HasPrefix(a, b))
	case "suffix":
		return boolean(strings.HasSuffix(a, b))
	}
	return nil
}
