package golang

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/eval"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/suitetest"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const header = `package p
import ("errors"; "math"; "runtime"; "testing"; "github.com/stretchr/testify/require"; "example.com/m/internal/testutil")
`

var readings = []struct{ name, source, want string }{
	{"a failure under a condition", `func TestA(t *testing.T) {
		got, err := Parse("1")
		if err != nil { t.Fatal(err) } else if got != 1 || !errors.Is(Close(), ErrShut) { t.Error() }
	}`, "TestA\n  Parse(\"1\")[1] == nil\n  Parse(\"1\")[0] == 1\n  Close() is ErrShut\n"},
	{"testify", `func TestA(t *testing.T) { require.Equal(t, 1, F()); require.Len(t, G(), 0); require.InDelta(t, 2, H(), 1e-3) }`,
		"TestA\n  F() == 1\n  G() empty\n  H() near 2 within 0.001\n"},
	{"a table", `func TestA(t *testing.T) {
		for _, c := range []struct{ name string; in int; bad bool }{{"one", 1, false}, {name: "two", in: 2, bad: true}, {name: "none", in: 0}} {
			t.Run(c.name, func(t *testing.T) {
				if c.in == 0 { t.Skip() }
				if err := F(c.in); (err != nil) != c.bad { t.Fail() }
			})
		}
	}`, "TestA > one\n  F(1) == nil\nTestA > two\n  F(2) not == nil\nTestA > none\n  skipped\n  F(0) == nil\n"},
	{"helpers in other files", `func TestA(t *testing.T) { near(t, F(), 2); testutil.Same(t, G(), "x") }`,
		"TestA\n  F() near 2 within 0.5\n  G() == \"x\"\n"},
	{"guards", `func TestA(t *testing.T) {
		if runtime.GOOS == "plan9" { t.Skip() }
		if Slow() { return }
		if false && F() != 1 { t.Fail() }
		require.True(t, G())
	}`, "TestA\n  skipped if (GOOS == \"plan9\")\n  G() truthy if !(Slow())\n"},
	{"an early return", `func TestA(t *testing.T) { return; require.True(t, G()) }`, "TestA\n  exits early\n"},
	{"a callback's writes are unknown", `func TestA(t *testing.T) {
		calls := 0
		Visit(func() { calls++ })
		if calls != 2 { t.Fail() }
	}`, "TestA\n  either(0, 1) == 2\n"},
	{"an example", "func ExampleF() {\n F()\n // Output: hi\n}", "ExampleF\n  output() == \"hi\"\n"},
	{"a suite", `type S struct{ suite.Suite }
	func (s *S) SetupTest() {}
	func (s *S) TestA() { s.Require().NoError(F()) }
func TestS(t *testing.T) { suite.Run(t, new(S)) }`, "S > TestA\n  F() == nil\nTestS\n"},
	{"not a test", `func Testable(t *testing.T) { t.Fail() }`, ""},
}

func TestReading(t *testing.T) {
	for _, c := range readings {
		t.Run(c.name, func(t *testing.T) {
			got := suitetest.Describe(t, Language, "p/a_test.go", suitetest.Files{
				"p/a_test.go": header + c.source,
				"p/b_test.go": header + "const slack = 0.5\nfunc near(t *testing.T, a, b float64) { if math.Abs(a-b) > slack { t.Fail() } }",

				"internal/testutil/same.go": header + "func Same(tb testing.TB, a, b any) { if a != b { tb.Fail() } }",
			})
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWordsParse(t *testing.T) {
	for _, words := range []tree.Words{assertions, gomegaMatchers, checkers, reversed, webConstants(), idioms, constants} {
		if err := words.Validate(); err != nil {
			t.Error(err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readings {
		f.Add(header + c.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		declared([]byte(source))
		file, err := parse("a_test.go", []byte(source), nil)
		if err != nil {
			return
		}
		if _, err := eval.NewWorkspace(suitetest.Files{}).Tests(Language, "a_test.go", file); err != nil {
			t.Error(err)
		}
	})
}
