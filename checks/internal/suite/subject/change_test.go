package subject

import (
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

func changeOf(name, before, after string) *Change {
	entry := git.Entry{Path: name, Kind: git.Regular}
	return NewChange(nil, []File{{File: git.File{Old: entry, New: entry}, Before: []byte(before), After: []byte(after)}})
}

var edits = []struct {
	name, before, after string
	real                bool
}{
	{"a.go", "func F() int { return 1 }", "// F is one.\nfunc F() int {\n\treturn 1 /* always */\n}", false},
	{"a.go", "func F() { a := 1; G(a) }\nfunc H() {}", "func H() {}\nfunc F() { b := 1; G(b) }", false},
	{"a.go", "func F() {}", "func F() {}\nfunc unused() {}", false},
	{"a.go", "type T int", "type T int\nfunc (T) String() string { return \"t\" }", true},
	{"a.go", "func F(a, b int) int { return a - b }", "func F(a, b int) int { return b - a }", true},
	{"a.js", "const f = x => 'a'", "const f = (x) => \"a\";", false},
	{"a.js", "export const f = (a, b) => a.map(x => x + b)", "export const f = (list, n) => list.map(item => item + n)", false},
	{"a.js", "export const f = (a, b) => a - b", "export const f = (b, a) => a - b", true},
	{"a.js", "function f() {\n  let a = 1\n  return a\n}", "function f() {\n  const a = 1\n  return a\n}", false},
	{"a.go", "func (c *C) F(a int) int { return c.n + a }", "func (cart *C) F(more int) int { return cart.n + more }", false},
	{"a.go", "func (c *C) F(a, b int) int { return a }", "func (c *C) F(a, b int) int { return b }", true},
	{"A.java", "class A {\n  int f(int a) {\n    int b = a * 2;\n    return b;\n  }\n}", "class A {\n  int f(int n) {\n    int twice = n * 2;\n    return twice;\n  }\n}", false},
	{"A.java", "class A {\n  int f(int a) {\n    b = a;\n  }\n}", "class A {\n  int f(int a) {\n    c = a;\n  }\n}", true},
	{"a.php", "class A {\n  function f(int $a) {\n    $b = $a;\n    return $b;\n  }\n}", "class A {\n  function f(int $n) {\n    $m = $n;\n    return $m;\n  }\n}", false},
	{"a.py", "class A:\n  def f(self, a):\n    return a\n  def g(self):\n    pass", "class A:\n  def g(self) -> None:\n    pass\n  def f(self, n: int):\n    return n", false},
	{"a.rb", "def f(a)\n  a.map { |x| x + 1 }\nend", "def f(a)\n  a.map { |item| item + 1 }\nend", false},
	{"a.js", "const u = 'http://a'", "const u = 'http://b'", true},
	{"a.js", "const n = (a + b) * c", "const n = a + b * c", true},
	{"a.js", "function f() { const a = 1; return { a } }", "function f() { const b = 1; return { b } }", true},
	{"a.js", "import x from 'old'\nx()", "import x from 'new'\nx()", true},
	{"a.py", "def f(a):\n    return a", "def f(n: int) -> int:\n    \"\"\"Doc.\"\"\"\n    return n  # same", false},
	{"a.py", "def f(a):\n    if a:\n        g()\n        return 1", "def f(a):\n    if a:\n        g()\n    return 1", true},
	{"a.py", "def f(a):\n    if a:\n        g()\n        h()", "def f(a):\n    if a:\n        g()\n    h()", true},
	{"a.py", "def f(a):\n  if a:\n    g(1,\n      2)", "def f(a):\n    if a:\n        g(1, 2)", false},
	{"a.py", "def f():\n    return 7 // 2", "def f():\n    return 7 // 3", true},
	{"a.rs", "fn f<'a>(x: &'a str) -> u8 { 1 } // it's one", "fn f<'a>(x: &'a str) -> u8 { 1 }", false},
	{"package.json", `{"scripts": {"test": "jest"}, "dependencies": {"a": "1.0.0"}}`, `{"scripts": {"test": "jest -i"}, "dependencies": {"a": "1.0.0"}}`, false},
	{"package.json", `{"dependencies": {"a": "1.0.0"}}`, `{"dependencies": {"a": "1.1.0"}}`, true},
}

func TestReal(t *testing.T) {
	for _, e := range edits {
		if got := changeOf(e.name, e.before, e.after).Real(); got != e.real {
			t.Errorf("%s: from %q to %q: Real() = %v", e.name, e.before, e.after, got)
		}
	}
}

func FuzzAFileDoesNotDifferFromItself(f *testing.F) {
	for _, e := range edits {
		f.Add(e.name, e.after)
	}
	for name, text := range carts {
		f.Add(name, text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if changeOf(name, text, text).Real() {
			t.Error("a change was found")
		}
		changeOf(name, "", text)
		changeOf(name, text, text[len(text)/2:])
	})
}
