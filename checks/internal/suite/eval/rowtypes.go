package eval

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

var scalarTypes = map[string]tree.Kind{"str": tree.KindString, "String": tree.KindString, "Number": tree.KindNumber, "bool": tree.KindBool, "Boolean": tree.KindBool}

func namesError(v *value) bool {
	return v.Is(tree.KindName) && (strings.HasSuffix(v.Text, "Error") || strings.HasSuffix(v.Text, "Exception"))
}

// isMadeError reports whether a value is an error that the test constructs.
func isMadeError(v *value) bool { return v.Is(tree.KindCall) && namesError(v.Args[0]) }

// isSentinel settles whether an argument is the object that stands for none.
func isSentinel(v, marker *value) (holds, known bool) {
	isMarker := marker.Is(tree.KindCall) && len(marker.Args) == 1 && marker.Args[0].Text == "object" || marker.Is(tree.KindName) && marker.Text == "..."
	holds = v == marker || !v.Computed && v.Same(marker)
	return holds, isMarker && (holds || v.IsScalar() || v.Kind == tree.KindList || v.Kind == tree.KindRecord || isSomething(v))
}

// hasType settles how a row branches when one column holds both results and errors.
func hasType(v, class *value) (holds, known bool) {
	isData := v.IsScalar() || v.Kind == tree.KindList || v.Kind == tree.KindRecord && v.Plain
	kind, isScalarType := scalarTypes[class.Text]
	switch {
	case class.Kind != tree.KindName || v == nilValue:
		return false, false
	case isScalarType:
		return v.Kind == kind, isData || isMadeError(v) || namesError(v) || v.IsOp("regex")
	case class.Text == "tuple" || class.Text == "list":
		return v.Kind == tree.KindList, isData || isMadeError(v) || namesError(v)
	case class.Text == "dict":
		return v.Kind == tree.KindRecord, isData || isMadeError(v) || namesError(v)
	case class.Text == "int" || class.Text == "float":
		return v.Kind == tree.KindNumber, isData && (v.Kind != tree.KindNumber || strings.Contains(v.Text, ".") == (class.Text == "float")) || isMadeError(v) || namesError(v)
	case class.Text == "type":
		return namesError(v), isData || namesError(v)
	case isMadeError(v):
		return true, slices.Contains([]string{"Error", "Exception", "BaseException", v.Args[0].Text}, class.Text)
	}
	return false, isData && (namesError(class) || class.Text == "RegExp")
}
