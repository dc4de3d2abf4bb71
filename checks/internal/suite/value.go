package suite

import (
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Past these sizes a value is kept only as its hash. Shared parts could otherwise
// make one exponentially larger than the file that it came from.
const (
	maxValueSize = 20_000
	maxTableSize = 1_000_000
)

// Value is an expression with the test code's variables, constants and helpers
// replaced by what they stand for. It has the shape of a tree.Node, and only
// the kinds up to tree.KindFunc.
type Value struct {
	Kind tree.Kind
	// Computed says that the value depends on a call or an unknown.
	Computed bool
	// Plain marks a Record whose fields can be read off it.
	Plain bool
	// Shared marks a List or Record that other code may have changed.
	Shared bool
	size   int32
	Text   string
	Args   []*Value
	// Hash is equal for equal values.
	Hash uint64
	// Module is where a Name was imported from. It is no part of the hash.
	Module string
}

// NewValue makes a value and its hash. The order of a Record's fields is left
// out of the hash.
func NewValue(kind tree.Kind, text string, args ...*Value) *Value {
	value := &Value{Kind: kind, Text: text, Args: args, size: 1}
	value.Computed = kind == tree.KindCall || kind == tree.KindOp && !isLiteralOp(text)
	var content uint64
	for _, arg := range args {
		if kind == tree.KindRecord {
			content += arg.Hash
		} else {
			content = Mix(content, arg.Hash)
		}
		value.size = min(value.size+arg.size, maxTableSize+1)
		value.Computed = value.Computed || arg.Computed
	}
	value.Hash = Mix(Mix(uint64(kind)+1, HashText(text)), content)
	if value.size > maxTableSize || value.size > maxValueSize && !mayBeTable(kind, text) {
		return &Value{Kind: tree.KindOp, Text: "large", Hash: value.Hash, Computed: value.Computed, size: 1}
	}
	return value
}

func mayBeTable(kind tree.Kind, text string) bool {
	return kind == tree.KindList || kind == tree.KindRecord || kind == tree.KindPair ||
		kind == tree.KindOp && (text == "entries" || text == "values" || text == "enumerate")
}

func isLiteralOp(name string) bool { return name == "regex" || name == "any" || name == "approx" }

// Is reports whether a value is present and of a kind.
func (v *Value) Is(kind tree.Kind) bool { return v != nil && v.Kind == kind }

// IsOp reports whether a value is the named operator.
func (v *Value) IsOp(name string) bool { return v.Is(tree.KindOp) && v.Text == name }

// Arg returns an operand, or nil if there is none.
func (v *Value) Arg(i int) *Value {
	if v == nil || i >= len(v.Args) {
		return nil
	}
	return v.Args[i]
}

// Same reports whether two values, either of which may be nil, are equal.
func (v *Value) Same(other *Value) bool { return v.hash() == other.hash() }

func (v *Value) hash() uint64 {
	if v == nil {
		return 0
	}
	return v.Hash
}

// IsScalar reports whether a value is nil, a boolean, a number or a string.
func (v *Value) IsScalar() bool { return v != nil && v.Kind <= tree.KindString }

// IsZero reports whether a value is nil, false, 0 or empty.
func (v *Value) IsZero() bool {
	if v.IsScalar() {
		return v.Text == "" || v.Kind == tree.KindBool && v.Text == "false" || v.Kind == tree.KindNumber && v.Text == "0"
	}
	return (v.Is(tree.KindList) || v.Is(tree.KindRecord)) && len(v.Args) == 0
}

// Number returns the value of a number.
func (v *Value) Number() (float64, bool) {
	if !v.Is(tree.KindNumber) {
		return 0, false
	}
	number, err := strconv.ParseFloat(v.Text, 64)
	return number, err == nil
}

// Field returns the value of a Record's field, or nil.
func (v *Value) Field(key string) *Value {
	for i := len(v.Args) - 1; i >= 0; i-- {
		if field := v.Args[i]; field.Kind == tree.KindPair && field.Args[0].IsScalar() && field.Args[0].Text == key {
			return field.Args[1]
		}
	}
	return nil
}

// Walk visits a value and its parts, up to a bound on their number.
func (v *Value) Walk(visit func(*Value)) {
	budget := maxValueSize
	v.walk(visit, &budget)
}

func (v *Value) walk(visit func(*Value), budget *int) {
	if v == nil || *budget <= 0 {
		return
	}
	*budget--
	visit(v)
	for _, arg := range v.Args {
		arg.walk(visit, budget)
	}
}

// Holds reports whether part is the value or one of its parts.
func (v *Value) Holds(part *Value) (found bool) {
	v.Walk(func(each *Value) { found = found || each.Same(part) })
	return found
}

// String writes the value in the neutral syntax, cut short if it is long.
func (v *Value) String() string {
	var out strings.Builder
	v.write(&out)
	return out.String()
}

func (v *Value) write(out *strings.Builder) {
	const limit = 300
	switch {
	case v == nil || v.Kind == tree.KindNil:
		out.WriteString("nil")
	case out.Len() > limit:
		out.WriteString("…")
	case v.Kind == tree.KindString:
		out.WriteString(strconv.Quote(v.Text))
	case v.Kind == tree.KindFunc:
		out.WriteString("func")
	case v.Kind == tree.KindMember:
		v.Args[0].write(out)
		out.WriteString("." + v.Text)
	case v.Kind == tree.KindIndex:
		v.Args[0].write(out)
		writeAll(out, "[", v.Args[1:], ", ", "]")
	case v.Kind == tree.KindCall:
		v.Args[0].write(out)
		writeAll(out, "(", v.Args[1:], ", ", ")")
	case v.Kind == tree.KindList:
		writeAll(out, "[", v.Args, ", ", "]")
	case v.Kind == tree.KindRecord:
		writeAll(out, v.Text+"{", v.Args, ", ", "}")
	case v.Kind == tree.KindPair:
		writeAll(out, "", v.Args, ": ", "")
	case v.Kind == tree.KindSpread:
		writeAll(out, "...", v.Args, "", "")
	case v.Kind == tree.KindOp && len(v.Args) == 2 && strings.Trim(v.Text, "+-*/<>=!&|%") == "":
		writeAll(out, "(", v.Args, " "+v.Text+" ", ")")
	case v.Kind == tree.KindOp:
		writeAll(out, v.Text+"(", v.Args, ", ", ")")
	default:
		out.WriteString(v.Text)
	}
}

func writeAll(out *strings.Builder, open string, values []*Value, separator, end string) {
	out.WriteString(open)
	for i, value := range values {
		if i > 0 {
			out.WriteString(separator)
		}
		if value.write(out); strings.HasSuffix(out.String(), "…") {
			break
		}
	}
	out.WriteString(end)
}
