package suite

import (
	"math"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// NewNumber makes the value of a number.
func NewNumber(n float64) *Value {
	if n == math.Trunc(n) && math.Abs(n) < 1e15 {
		return NewValue(tree.KindNumber, strconv.FormatInt(int64(n), 10))
	}
	return NewValue(tree.KindNumber, strconv.FormatFloat(n, 'g', -1, 64))
}

// ParseNumber gives every spelling of a number the same value.
func ParseNumber(text string) *Value {
	text = strings.ReplaceAll(text, "_", "")
	if whole, err := strconv.ParseInt(strings.TrimRight(text, "lLuUn"), 0, 64); err == nil {
		return NewValue(tree.KindNumber, strconv.FormatInt(whole, 10))
	}
	digits := text
	if suffix := strings.IndexAny(text, "iufFdDmMlL"); suffix > 0 {
		digits = text[:suffix]
	}
	if parsed, err := strconv.ParseFloat(digits, 64); err == nil && (strings.ContainsAny(digits, ".eE") || len(digits) < 16) {
		return NewNumber(parsed)
	}
	return NewValue(tree.KindNumber, text)
}
