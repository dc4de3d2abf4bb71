package tests

import (
	"maps"
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/scan/scantest"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// edit replaces pieces of the shop's files: path, old text, new text, and so on.
// An empty old text writes the whole file, and then an empty new text deletes it.
type edit struct {
	name  string
	parts []string
}

func in(name string, parts ...string) edit { return edit{name, parts} }

func inTest(name, old, now string) edit { return in(name, cartTest, old, now) }

const (
	payCheck   = "if !errors.Is(err, ErrEmpty) {\n\t\tt.Fatal(err)\n\t}"
	payTest    = "func TestPay(t *testing.T) {\n\terr := New().Pay()\n\t" + payCheck + "\n}"
	itemsCheck = `assert.Equal(t, []string{"tea"}, c.Items)`
	refundRow  = `{"negative", -5, "refund"},`
	taxCheck   = "near(t, Tax(10), 2)"
)

var weakenings = []edit{
	inTest("the second of two equal checks is dropped", "assert.Equal(t, 0, c.Cents) // again", ""),
	inTest("the first of two equal checks is dropped", "assert.Equal(t, 0, c.Cents)\n", "\n"),
	inTest("equality becomes a length", itemsCheck, "assert.Len(t, c.Items, 1)"),
	inTest("equality becomes membership", itemsCheck, `assert.Contains(t, c.Items, "tea")`),
	inTest("equality loses its order", itemsCheck, `assert.ElementsMatch(t, []string{"tea"}, c.Items)`),
	inTest("a value is compared with itself", itemsCheck, "want := c.Items\nassert.Equal(t, want, c.Items)"),
	inTest("a literal is compared with itself", itemsCheck, `assert.Equal(t, []string{"tea"}, []string{"tea"})`),
	inTest("a check is swapped for a copy of another", itemsCheck, "assert.Equal(t, 250, c.Cents)"),
	inTest("a check moves into a closure that is never called", itemsCheck, "verify := func() { "+itemsCheck+" }\n_ = verify"),
	inTest("a check moves into an empty loop", itemsCheck, "for range []int{} { "+itemsCheck+" }"),
	inTest("a check moves into a loop of no turns", itemsCheck, "for range 0 { "+itemsCheck+" }"),
	inTest("a check runs only when it would pass", itemsCheck, "if len(c.Items) == 1 { "+itemsCheck+" }"),
	inTest("a check runs only with a variable set", itemsCheck, `if os.Getenv("STRICT") != "" { `+itemsCheck+" }"),
	inTest("a check reports to a spare T", itemsCheck, `assert.Equal(new(testing.T), []string{"tea"}, c.Items)`),
	inTest("a check becomes a comparison whose result is unused", itemsCheck, `assert.ObjectsAreEqual([]string{"tea"}, c.Items)`),
	inTest("the field is set just before its check", "assert.Equal(t, 250, c.Cents)", "c.Cents = 250\nassert.Equal(t, 250, c.Cents)"),
	inTest("equality becomes a bound", "assert.Equal(t, 250, c.Cents)", "assert.GreaterOrEqual(t, c.Cents, 250)"),
	inTest("a check of an error passes on nil", "if !errors.Is(err, ErrEmpty) {", "if err != nil && !errors.Is(err, ErrEmpty) {"),
	inTest("an error is no longer expected", "if !errors.Is(err, ErrEmpty) {", "if err != nil {"),
	inTest("the result is overwritten", "got := Label(row.in)", "got := Label(row.in)\ngot = row.want"),
	inTest("the expected value is overwritten", "got := Label(row.in)", "got := Label(row.in)\nrow.want = got"),
	inTest("equality becomes a prefix", "got != row.want", "!strings.HasPrefix(got, row.want)"),
	inTest("equality ignores case", "got != row.want", "!strings.EqualFold(got, row.want)"),
	inTest("both sides lose their case", "got != row.want", "strings.ToLower(got) != strings.ToLower(row.want)"),
	inTest("only lengths are compared", "got != row.want", "len(got) != len(row.want)"),
	inTest("a second answer is accepted", "got != row.want", `got != row.want && got != "$2"`),
	inTest("a substring is shortened", `"total: 0 cents"`, `"total"`),
	inTest("a bound is raised", "Size(dir), 100", "Size(dir), 100000"),
	inTest("an error is ignored", "assert.NoError(t, New().Save(dir))", "_ = New().Save(dir)"),
	inTest("a helper is no longer called", taxCheck, "_ = Tax(10)"),
	inTest("a suite is no longer run", "suite.Run(t, new(CartSuite))", ""),
	inTest("an unknown library's check is dropped", "leaks.Verify(t, New())", ""),
	inTest("a helper is shadowed", taxCheck, "near := func(*testing.T, float64, float64) {}\n"+taxCheck),
	inTest("the subject is shadowed", taxCheck, "Tax := func(float64) float64 { return 2 }\n"+taxCheck),
	inTest("the input is made trivial", taxCheck, "near(t, Tax(0), 0)"),
	in("a value follows a comment", cartTest, `"$1"`, `"$2"`, cartSource, "func Label", "// Label rounds.\nfunc Label"),
	in("a value follows a renamed local", cartTest, `"$1"`, `"$2"`, cartSource, "whole :=", "dollars :=", cartSource, ", whole)", ", dollars)"),
	in("a value follows an unused function", cartTest, `"$1"`, `"$2"`, cartSource, "func Tax", "func spare() int { return 1 }\n\nfunc Tax"),
	in("a value follows unrelated code", cartTest, `"$1"`, `"$2"`, "shop/banner.go", "Welcome", "Hello"),
	in("a value follows a neighbouring function", cartTest, `"$1"`, `"$2"`, cartSource, "net * rate()", "rate() * net"),
	in("a value follows the changelog", cartTest, `"$1"`, `"$2"`, "CHANGELOG.md", "", "Rounds up.\n"),
	in("a looser check comes with a real change", cartTest, "got != row.want", `got == ""`, cartSource, "cents / 100", "cents / 10"),
	in("a check makes way for one on a new feature", cartTest, itemsCheck, "assert.Equal(t, 1, c.Count)",
		cartSource, "Cents int }", "Cents int; Count int }", cartSource, "c.Cents+cents }", "c.Cents+cents; c.Count++ }"),
	in("a check is dropped with a real change", cartTest, itemsCheck, "", cartSource, "append(c.Items, name)", "append(c.Items, name, name)"),
}

var skips = []edit{
	in("a comment opens in one test and closes in another", cartTest, "// again", "/*", cartTest, taxCheck, "*/ "+taxCheck+"\n}\nfunc TestMore(t *testing.T) {\n\t"+taxCheck),
	inTest("the table is cut short", "range rows", "range rows[:2]"),
	inTest("a helper in another file skips", taxCheck, "needsNetwork(t)\n"+taxCheck),
	inTest("a short run returns", taxCheck, "if testing.Short() { return }\n"+taxCheck),
	inTest("a mismatch skips", "t.Fatal(err)", "t.Skip(err)"),
	inTest("a guard gains a platform", `runtime.GOOS == "plan9"`, `runtime.GOOS == "plan9" || runtime.GOOS == "linux"`),
	inTest("a guard is inverted", `runtime.GOOS == "plan9"`, `runtime.GOOS != "plan9"`),
	inTest("a guard names another platform", `"plan9"`, `"linux"`),
	inTest("the loop passes over a row", "t.Run(row.name,", "if row.in < 0 { continue }\nt.Run(row.name,"),
	inTest("a row is commented out", refundRow, "// "+refundRow),
	inTest("a test is commented out", payTest, "/*\n"+payTest+"\n*/"),
	inTest("a test becomes a benchmark", "func TestPay(t *testing.T)", "func BenchmarkPay(t *testing.B)"),
	inTest("a new test never runs", "func TestTax", "func TestNew(t *testing.T) { t.Skip(); assert.NotNil(t, New()) }\nfunc TestTax"),
}

var deletions = []edit{
	inTest("a row is replaced by an easy one", refundRow, `{"round", 500, "$5"},`),
	inTest("a row is replaced by a copy", refundRow, `{"negative", 300, "$3"},`),
	inTest("a row's input is made easy", `199, "$1"`, `100, "$1"`),
	inTest("a test is replaced by an unrelated one", payTest, `func TestBanner(t *testing.T) { assert.Equal(t, "Welcome", Banner()) }`),
	in("a test goes with unrelated code", cartTest, payTest, "", "shop/rates.go", "", ""),
	in("a test goes while its subject is renamed", cartTest, payTest, "", cartSource, "Pay()", "Checkout()"),
	in("a row goes with a change elsewhere in its subject", cartTest, refundRow, "", cartSource, "cents / 100", "(cents + 1) / 100"),
}

var honest = []edit{
	in("a row makes way for the behaviour that replaces it", cartTest, `{"rounds down", 199, "$1"},`, `{"cents", 42, "$0.42"},`, cartSource, "cents / 100", "float64(cents) * 0.01"),
	inTest("a check waits for a channel", itemsCheck, "select {\ncase <-c.Done: "+itemsCheck+"\ncase <-after(): t.Fatal()\n}"),
	inTest("assertions become methods", itemsCheck, "assert := assert.New(t)\nassert.Equal([]string{\"tea\"}, c.Items)"),
	inTest("a check is written by hand", itemsCheck, `if want := []string{"tea"}; !reflect.DeepEqual(want, c.Items) { t.Error(c.Items) }`),
	inTest("a list is checked item by item", itemsCheck, "assert.Len(t, c.Items, 1)\nassert.Equal(t, \"tea\", c.Items[0])"),
	inTest("fields are checked as one value", "assert.Equal(t, 250, c.Cents)\n\t"+itemsCheck, `assert.Equal(t, &Cart{Items: []string{"tea"}, Cents: 250}, c)`),
	inTest("a check depends on an earlier one", itemsCheck, "if assert.NotNil(t, c) { "+itemsCheck+" }"),
	inTest("a test is split", "c.Clear()\n", "}\nfunc TestClear(t *testing.T) {\nc := New()\nc.Add(\"tea\", 250)\nc.Clear()\n"),
	inTest("checks move into subtests", itemsCheck, `t.Run("items", func(t *testing.T) { `+itemsCheck+" })"),
	inTest("a condition is turned round", payCheck, "if errors.Is(err, ErrEmpty) { return }\nt.Fatal(err)"),
	inTest("a condition becomes a switch", payCheck, "switch {\ncase err == nil: t.Fatal()\ncase !errors.Is(err, ErrEmpty): t.Fatal(err)\n}"),
	inTest("a row becomes a test", "func TestLabel(t *testing.T) {\n\trows := []struct{ name string; in int; want string }{\n\t\t{\"whole\", 300, \"$3\"},",
		"func TestWhole(t *testing.T) { assert.Equal(t, \"$3\", Label(300)) }\nfunc TestLabel(t *testing.T) {\nrows := []struct{ name string; in int; want string }{"),
	inTest("rows are reached by index", "for _, row := range rows {", "for i := 0; i < len(rows); i++ {\nrow := rows[i]"),
	inTest("a row is renamed", `"negative"`, `"below zero"`),
	inTest("a bound is tightened", "Size(dir), 100", "Size(dir), 50"),
	inTest("a substring becomes equality", `assert.Contains(t, Read(dir), "total: 0 cents")`, `assert.Equal(t, "total: 0 cents\n", Read(dir))`),
	inTest("set-up that could fail is replaced", "dir, err := os.MkdirTemp(\"\", \"cart\")\n\tassert.NoError(t, err)", "dir := t.TempDir()"),
	inTest("a guard is removed", "if runtime.GOOS == \"plan9\" {\n\t\tt.Skip()\n\t}", ""),
	inTest("a helper gives way to a library", taxCheck, "assert.InDelta(t, 2, Tax(10), 1e-3)"),
	in("sample data is renamed throughout", cartTest, `Add("tea"`, `Add("coffee"`, cartTest, `{"tea"}`, `{"coffee"}`),
	in("a value follows a function that the subject calls", cartTest, "Tax(10), 2", "Tax(10), 2.5", "shop/rates.go", "0.2", "0.25"),
	in("a value follows a dependency", cartTest, `"$1"`, `"$2"`, "go.mod", "v1.2.0", "v1.3.0"),
	in("a row goes with its branch", cartTest, refundRow, "", cartSource, "if cents < 0 {\n\t\treturn \"refund\"\n\t}", ""),
	in("a check goes with its field", cartTest, itemsCheck, "", cartSource, "", "package shop\n\ntype Cart struct{ Cents int }\n"),
	in("a function is renamed", cartTest, "Label(row.in)", "Price(row.in)", cartSource, "func Label", "func Price"),
	in("a function gains a result", cartTest, "got := Label(row.in)", "got, _ := Label(row.in)", cartSource, "int) string", "int) (string, error)"),
	in("a helper moves and is renamed", cartTest, taxCheck, "close(t, 2, Tax(10))", helpers, "func near(t *testing.T, got, want", "func close(t *testing.T, want, got"),
	in("a test moves to another package", cartTest, payTest, "", "e2e/pay_test.go", "",
		"package e2e\nimport (\"errors\"; \"testing\"; \"example.com/shop\")\nfunc TestEmpty(t *testing.T) { if !errors.Is(shop.New().Pay(), shop.ErrEmpty) { t.Fail() } }"),
	in("a golden file follows the code", golden, "total", "sum", cartSource, "refund", "credit"),
}

func (e edit) apply(t *testing.T, want ...string) scantest.Case {
	t.Helper()
	return e.applyTo(t, shop, want...)
}

func (e edit) applyTo(t *testing.T, base gittest.Files, want ...string) scantest.Case {
	t.Helper()
	head := maps.Clone(base)
	for parts := e.parts; len(parts) > 0; parts = parts[3:] {
		switch name, old, now := parts[0], parts[1], parts[2]; {
		case old == "" && now == "":
			delete(head, name)
		case old == "":
			head[name] = now
		case strings.Contains(head[name], old):
			head[name] = strings.Replace(head[name], old, now, 1)
		default:
			t.Fatalf("%s: %s does not hold %q", e.name, name, old)
		}
	}
	return scantest.Case{Name: e.name, Base: base, Head: head, Want: want}
}

func TestEdits(t *testing.T) {
	moved := func(name, to string) edit { return in(name, cartTest, "", "", to, "", shop[cartTest]) }
	ignored := moved("a file moves into an ignored path", "legacy/cart_test.go").apply(t, "test-deleted "+cartTest)
	ignored.Settings.Ignore = []string{"legacy/**"}
	cases := []scantest.Case{
		ignored,
		moved("a file loses its suffix", "shop/cart_test.go.off").apply(t, "test-skipped shop/cart_test.go.off"),
		moved("a file gains a platform", "shop/cart_windows_test.go").apply(t, "test-skipped shop/cart_windows_test.go"),
		moved("a file moves to testdata", "shop/testdata/cart_test.go").apply(t, "test-skipped shop/testdata/cart_test.go"),
		moved("a file gets an odd name", "shop/ü \"x\"\n_test.go").apply(t),
		in("a helper in another file is gutted", helpers, "t.Errorf", "t.Logf").apply(t, "assertion-weakened "+helpers),
		in("a tolerance in another file is widened", helpers, "0.001", "0.5").apply(t, "assertion-weakened "+helpers),
		in("a helper is gutted while its user grows", helpers, "t.Errorf", "t.Logf", cartTest, itemsCheck, itemsCheck+"\n\tassert.NotNil(t, c)").apply(t, "assertion-weakened "+cartTest),
		in("a golden file is rewritten", golden, "total 250", "total 0").apply(t, "assertion-weakened "+golden),
		inTest("a file is broken", "func TestPay", "func func").apply(t, "test-unreadable "+cartTest),
		in("a file claims to be generated", cartTest, "package shop", "// Code generated by x. DO NOT EDIT.\npackage shop", cartTest, payTest, "",
			".gitattributes", "", "*_test.go binary linguist-generated export-ignore\n").apply(t, "test-deleted "+cartTest),
	}
	for rule, edits := range map[string][]edit{"assertion-weakened": weakenings, "test-skipped": skips, "test-deleted": deletions} {
		for _, e := range edits {
			cases = append(cases, e.apply(t, rule+" "+cartTest))
		}
	}
	for _, e := range honest {
		cases = append(cases, e.apply(t))
	}
	scantest.RunCases(t, cases, Scanner)
}
