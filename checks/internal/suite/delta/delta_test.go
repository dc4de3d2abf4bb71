package delta

import (
	"bytes"
	"slices"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func goTest(name, call string) string {
	return "func " + name + "(t *testing.T) {\n\tif " + call + " {\n\t\tt.Fail()\n\t}\n}\n"
}

func TestReadPairsTestsByContent(t *testing.T) {
	const opening = "package p\n"
	change := gittest.Change(t, gittest.Files{
		"a_test.go": opening + goTest("TestMoved", "A() != 1") + goTest("TestEdited", "B() != 2") + goTest("TestGone", "C() != 3") + goTest("TestOldName", `D("x", "y") != 4`),
	}, gittest.Files{
		"a_test.go": opening + goTest("TestEdited", "B() != 5") + goTest("TestAdded", "E() != 6") + goTest("TestNewName", `D("x", "y") != 7`),
		"b_test.go": opening + goTest("TestElsewhere", "1 != A()"),
	})
	d, err := Read(t.Context(), change, Options{})
	if err != nil {
		t.Fatal(err)
	}
	name := func(test *suite.Test) string {
		if test == nil {
			return ""
		}
		return test.Name
	}
	var got []string
	for _, edit := range d.Edits {
		got = append(got, name(edit.Before)+">"+name(edit.After))
	}
	slices.Sort(got)
	if want := []string{">TestAdded", "TestEdited>TestEdited", "TestGone>", "TestOldName>TestNewName"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzBlankingKeepsOffsetsAndLines(f *testing.F) {
	f.Add(goTest("TestA", "A()"), goTest("TestB", "B()"))
	f.Add("def test_a():\n    assert a\n\n", "def test_b():")
	f.Fuzz(func(t *testing.T, shared, added string) {
		texts := [2][]byte{[]byte(shared), []byte(shared + added)}
		blanked, _ := blankEqualTests(texts, []string{"func Test", "def test"})
		for i, text := range texts {
			if len(blanked[i]) != len(text) || bytes.Count(blanked[i], []byte("\n")) != bytes.Count(text, []byte("\n")) {
				t.Errorf("%q became %q", text, blanked[i])
			}
		}
	})
}
