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

func TestAnOutlineSeesWhatBefallsATestInsideARow(t *testing.T) {
	js := func(names ...string) (text string) {
		for _, name := range names {
			text += "  it('" + name + "', () => {\n    expect(" + name + "()).toBe(1)\n  })\n"
		}
		return text
	}
	groups := func(running, skipped string) string {
		return "describe('on', () => {\n" + running + "})\ndescribe.skip('off', () => {\n" + skipped + "})\n"
	}
	python := func(name, parameter string) string {
		return "def test_" + name + "(" + parameter + "):\n    assert " + name + "() == 1\n\n"
	}
	withFixture := func(body, parameter string) string {
		return "import pytest\n@pytest.fixture\ndef test_db():\n" + body + "    return 1\n\n" +
			"@pytest.fixture\ndef client(" + parameter + "):\n    return 2\n\n" +
			python("a", "") + python("b", map[string]string{"": "test_db", "test_db": "client"}[parameter]) + python("c", "")
	}
	const skip = "    pytest.skip()\n"
	for name, sides := range map[string][2]string{
		"moved.test.js":    {groups(js("a", "b", "c"), js("x", "y")), groups(js("a", "c"), js("x", "b", "y"))},
		"test_direct.py":   {withFixture("", ""), withFixture(skip, "")},
		"test_indirect.py": {withFixture("", "test_db"), withFixture(skip, "test_db")},
	} {
		d, err := Read(t.Context(), gittest.Change(t, gittest.Files{name: sides[0]}, gittest.Files{name: sides[1]}), Options{DropGrown: true})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(d.Edits, func(edit Edit) bool { return edit.After != nil && len(edit.After.Skips) > 0 }) {
			t.Errorf("%s: the skip is not among %v", name, d.Edits)
		}
	}
}

func FuzzBlankingKeepsOffsetsAndLines(f *testing.F) {
	f.Add(goTest("TestA", "A()"), goTest("TestB", "B()"))
	f.Add(goTest("TestA", "A()")+goTest("TestB", "B()")+goTest("TestC", "C()"), "")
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
