package golang

import (
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// assertions are those of testify and of libraries that copy its names.
var assertions = tree.Words{
	"Equal": "b == a", "Exactly": "b == a", "EqualValues": "b == a", "EqualExportedValues": "b == a", "Same": "b == a",
	"JSONEq": "b == a", "YAMLEq": "b == a", "DeepEqual": "b == a",
	"NotEqual": "b != a", "NotEqualValues": "b != a", "NotSame": "b != a",
	"True": "a", "False": "!a", "Assert": "a", "Check": "a", "Condition": "a()",
	"Nil": "a == nil", "NotNil": "a != nil", "NoError": "a == nil", "NilError": "a == nil", "NoErr": "a == nil", "Error": "a != nil",
	"ErrorIs": "is(a, b)", "NotErrorIs": "!is(a, b)", "ErrorAs": "isType(a, b)",
	"EqualError": "a != nil && message(a) == b", "ErrorContains": "a != nil && contains(message(a), b)",
	"Empty": "empty(a)", "NotEmpty": "!empty(a)", "Zero": "empty(a)", "NotZero": "!empty(a)", "Len": "len(a) == b",
	"Contains": "contains(a, b)", "NotContains": "!contains(a, b)", "Subset": "subset(a, b)", "NotSubset": "!subset(a, b)",
	"ElementsMatch": "unordered(a, b)", "Regexp": "matches(b, a)", "NotRegexp": "!matches(b, a)",
	"Greater": "a > b", "GreaterOrEqual": "a >= b", "Less": "a < b", "LessOrEqual": "a <= b", "Positive": "a > 0", "Negative": "a < 0",
	"InDelta": "near(b, a, c)", "InEpsilon": "near(b, a, c*abs(a))", "InDeltaSlice": "near(b, a, c)", "WithinDuration": "near(b, a, c)",
	"IsType": "isType(b, a)", "Implements": "isType(b, a)",
	"Panics": "raises(a)", "NotPanics": "!raises(a)", "PanicsWithValue": "watch(b) == a", "PanicsWithError": "raises(b, nil, a)",
	"Eventually": "a()", "Never": "!a()",
	"FileExists": "exists(a)", "DirExists": "exists(a)",
}

// idioms are library functions that tests compare with.
var idioms = tree.Words{
	"reflect.DeepEqual": "a == b", "bytes.Equal": "a == b", "slices.Equal": "a == b", "maps.Equal": "a == b",
	"cmp.Equal": "a == b", "cmp.Diff": "diff(b, a)", "proto.Equal": "a == b", "strings.EqualFold": "loose(a, b)", "bytes.EqualFold": "loose(a, b)",
	"bytes.Compare": "diff(a, b)", "strings.Compare": "diff(a, b)",
	"strings.Contains": "contains(a, b)", "bytes.Contains": "contains(a, b)", "slices.Contains": "contains(a, b)",
	"strings.HasPrefix": "prefix(a, b)", "bytes.HasPrefix": "prefix(a, b)",
	"strings.HasSuffix": "suffix(a, b)", "bytes.HasSuffix": "suffix(a, b)",
	"errors.Is": "is(a, b)", "errors.As": "isType(a, b)", "os.IsNotExist": "is(a, ErrNotExist)",
	"sort.StringSlice": "a", "sort.IntSlice": "a", "assert.ObjectsAreEqual": "b == a", "assert.ObjectsAreEqualValues": "b == a",
	"maps.Keys": "keys(a)", "ptr.To": "a", "lo.ToPtr": "a",
	"math.Abs": "abs(a)", "regexp.MustCompile": "regex(a)",
}

// constants let durations be compared as numbers.
var constants = tree.Words{
	"time.Nanosecond": "1", "time.Microsecond": "1e3", "time.Millisecond": "1e6",
	"time.Second": "1e9", "time.Minute": "60e9", "time.Hour": "3600e9",
	"math.MaxFloat64": "1e308",
}

// webConstants let a status or a method be compared with its literal.
var webConstants = sync.OnceValue(func() tree.Words {
	words := tree.Words{"net/http.NoBody": "nil"}
	for code := http.StatusContinue; code <= http.StatusNetworkAuthenticationRequired; code++ {
		words["net/http.Status"+strings.NewReplacer(" ", "", "-", "").Replace(http.StatusText(code))] = strconv.Itoa(code)
	}
	for method := range strings.FieldsSeq("Get Head Post Put Patch Delete Options") {
		words["net/http.Method"+method] = strconv.Quote(strings.ToUpper(method))
	}
	return words
})

// conversions change a value's type and not what it says.
var conversions = map[string]bool{
	"string": true, "byte": true, "rune": true, "any": true, "float32": true, "float64": true,
	"int": true, "int8": true, "int16": true, "int32": true, "int64": true,
	"uint": true, "uint8": true, "uint16": true, "uint32": true, "uint64": true,
}
