package python

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/eval"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/suitetest"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

const header = "import pytest, unittest\nfrom unittest import mock\n"

var readings = []struct{ name, source, want string }{
	{"one claim in many spellings", `class A(unittest.TestCase):
	def test_a(self):
		same = self.assertEqual
		assert 1 == f(); self.assertEqual(f(), 1); same(f(), 1); self.assertTrue(f() == 1); assert not f() != 1`,
		"A > test_a\n" + strings.Repeat("  f() == 1\n", 5)},
	{"idioms", `def test_a():
	assert "x" not in f() and f() is not None
	assert 0 < f() <= 2
	assert f().startswith("a" 'b')
	assert f() == pytest.approx(1, rel=0.1)
	assert all(x > 1 for x in f())`, `test_a
  f() not contains "x"
  f() not == nil
  f() > 0
  f() <~ 2
  f() prefix "ab"
  f() near 1 within 0.1
  each(f()) > 1
`},
	{"errors", `def test_a():
	with pytest.raises(KeyError, match="^a") as info:
		f()
		assert g()
	assert info.value.code == 2`,
		"test_a\n  f() raises KeyError\n  message(error(f())) matches \"^a\"\n  g() truthy (comes after the expected error)\n  error(f()).code == 2\n"},
	{"markers", `unix = pytest.mark.skipif(WINDOWS, reason="")
@unix
def test_a(): pass
@pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.xfail)])
def test_b(n): assert f(n)`, "test_a\n  skipped if WINDOWS\ntest_b > 1\n  f(1) truthy\ntest_b > 2\n  skipped\n  f(2) truthy\n"},
	{"fixtures in conftest", "def test_a(store): assert store.size == 0", "test_a > disk\n  Store(\"disk\").size == 0\ntest_a > memory\n  Store(\"memory\").size == 0\n"},
	{"inheritance", `class Base:
	size = 1
	def test_a(self): assert f() == self.size
	def test_b(self): assert g()
class TestBig(Base):
	size = 9
	def test_b(self): pass`, "TestBig > test_a\n  f() == 9\nTestBig > test_b\n"},
	{"mocks", `@mock.patch("app.db.save")
def test_a(save):
	f()
	save.assert_not_called()`, "test_a\n  mocks save\n  calls(stub(patched(\"save\"))) empty\n"},
	{"variables belong to their function", `def helper():
	x = 2
def test_a():
	with open("a"):
		x = f()
	helper()
	assert x == 1`, "test_a\n  f() == 1\n"},
}

const conftest = `import pytest
@pytest.fixture(params=["disk", "memory"])
def kind(request): return request.param
@pytest.fixture
def store(kind): yield Store(kind)`

func TestReading(t *testing.T) {
	for _, c := range readings {
		got := suitetest.Describe(t, Language, "tests/test_a.py", suitetest.Files{"tests/test_a.py": header + c.source + "\n", "conftest.py": conftest})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func TestABrokenTestIsRefused(t *testing.T) {
	if _, err := parse("test_a.py", []byte("rows = [(1,\ndef test_a():\n\tassert f() == 1\n")); err == nil {
		t.Error("it was read")
	}
}

func TestWordsParse(t *testing.T) {
	for _, words := range []tree.Words{assertions, mockAssertions, attributes, constants, functions} {
		if err := words.Validate(); err != nil {
			t.Error(err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range readings {
		f.Add(header + c.source)
	}
	f.Add(header + "@pytest.mark.parametrize()\n@mock.patch()\ndef test_a():\n\tself.assertEqual(); pytest.raises(); self.assertRegex(); setattr(); pytest.param()")
	f.Fuzz(func(t *testing.T, source string) {
		file, err := parse("test_a.py", []byte(source))
		if err != nil {
			return
		}
		if _, err := eval.NewWorkspace(suitetest.Files{}).Tests(Language, "test_a.py", file); err != nil {
			t.Error(err)
		}
	})
}
