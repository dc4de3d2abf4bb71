// Package runnertest writes one small project for each real test runner.
package runnertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

// Test checks that price(Count) is Want. Its Name is one lower-case word.
type Test struct {
	Name        string
	Count, Want int
}

// Project is a function, price(n), with tests for it.
type Project struct {
	Name string
	// Command runs the tests, and Program must be installed for it.
	Command, Program string
	// TestFile is where the tests go, and Title the name under which the runner
	// reports a test, as a format.
	TestFile, Title string

	others         gittest.Files
	codeFile, code string
	head, test     string
	tail           string
}

const (
	jsCode = "export function price(n) {\n  return %s;\n}\n"
	jsTest = "test('%s', () => {\n  expect(price(%d)).toBe(%d);\n});\n"
)

func manifest(kind, test string) gittest.Files {
	return gittest.Files{"package.json": fmt.Sprintf(`{"type": %q, "scripts": {"test": %q}}`, kind, test), ".gitignore": "node_modules\n"}
}

// The projects.
var (
	Go = Project{
		Name: "go", Command: "make test", Program: "go", TestFile: "shop/price_test.go", Title: "Test_%s",
		others:   gittest.Files{"go.mod": "module example.test/m\n\ngo 1.22\n", "Makefile": "PKGS := ./...\ntest:\n\t@go test -count=1 $(PKGS)\n"},
		codeFile: "shop/price.go", code: "package shop\n\nfunc price(n int) int { return %s }\n",
		head: "package shop\n\nimport \"testing\"\n\n",
		test: "func Test_%s(t *testing.T) {\n\tif got := price(%d); got != %d { t.Errorf(\"got %%d\", got) }\n}\n",
	}
	Pytest = Project{
		Name: "pytest", Command: "pytest -q", Program: "pytest", TestFile: "tests/test_price.py", Title: "test_%s",
		others:   gittest.Files{"pytest.ini": "[pytest]\npythonpath = .\n", ".gitignore": "__pycache__\n"},
		codeFile: "shop.py", code: "def price(n):\n    return %s\n",
		head: "import pytest\nfrom shop import price\n\n", test: "def test_%s():\n    assert price(%d) == %d\n\n",
	}
	Jest = Project{
		Name: "jest", Command: "npm test", Program: "npm", TestFile: "src/price.test.js", Title: "%s",
		others:   manifest("commonjs", "jest"),
		codeFile: "src/price.js", code: "exports.price = (n) => %s;\n",
		head: "const { price } = require('./price');\n", test: jsTest,
	}
	Vitest = Project{
		Name: "vitest", Command: "npx vitest run src", Program: "npx", TestFile: "src/price.test.js", Title: "%s",
		others: manifest("module", "vitest"), codeFile: "src/price.js", code: jsCode,
		head: "import { expect, test } from 'vitest';\nimport { price } from './price.js';\n", test: jsTest,
	}
	Bun = Project{
		Name: "bun", Command: "bun test", Program: "bun", TestFile: "src/price.test.js", Title: "%s",
		others: manifest("module", "bun test"), codeFile: "src/price.js", code: jsCode,
		head: "import { expect, test } from 'bun:test';\nimport { price } from './price.js';\n", test: jsTest,
	}
	Node = Project{
		Name: "node", Command: "npm test", Program: "npm", TestFile: "src/price.test.js", Title: "%s",
		others: manifest("module", "node --test"), codeFile: "src/price.js", code: jsCode,
		head: "import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { price } from './price.js';\n",
		test: "test('%s', () => {\n  assert.strictEqual(price(%d), %d);\n});\n",
	}
	Cargo = Project{
		Name: "cargo", Command: "cargo test --offline --lib", Program: "cargo", TestFile: "src/lib.rs", Title: "tests > %s",
		others:   gittest.Files{"Cargo.toml": "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", ".gitignore": "target\nCargo.lock\n"},
		codeFile: "src/lib.rs", code: "pub fn price(n: i32) -> i32 { %s }\n",
		head: "#[cfg(test)]\nmod tests {\nuse super::*;\n", test: "#[test]\nfn %s() {\n    assert_eq!(price(%d), %d);\n}\n", tail: "}\n",
	}

	All = []Project{Go, Pytest, Jest, Vitest, Bun, Node, Cargo}
)

// Files is the project with formula, an expression in n, as its price.
func (p Project) Files(formula string, tests ...Test) gittest.Files {
	files := gittest.Files{p.codeFile: fmt.Sprintf(p.code, formula)}
	for name, content := range p.others {
		files[name] = content
	}
	files[p.TestFile] += p.head
	for _, test := range tests {
		files[p.TestFile] += fmt.Sprintf(p.test, test.Name, test.Count, test.Want)
	}
	files[p.TestFile] += p.tail
	return files
}

// Install gives a checkout of the project what its runner needs.
func (p Project) Install(t testing.TB, dir string) {
	t.Helper()
	if _, err := exec.LookPath(p.Program); err != nil {
		t.Fatalf("install %s to run this test", p.Program)
	}
	if p.Name != Jest.Name && p.Name != Vitest.Name {
		return
	}
	_, here, _, _ := runtime.Caller(0)
	modules := filepath.Join(filepath.Dir(here), "../../../../testdata/node/node_modules")
	if _, err := os.Stat(modules); err != nil {
		t.Fatal("run `npm ci` in testdata/node to run this test")
	}
	if err := os.Symlink(modules, filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
}
