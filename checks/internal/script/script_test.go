package script

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var roles = map[Role][]string{
	Proof: {
		"go test ./...", "a && b", "a || b", "a | tee log", "! grep -r TODO .", "a || { echo no; exit 1; }", "out=$(a)",
		"if ! a; then exit 1; fi", "for f in *; do a $f; done", `echo "${NAME:?}"`, "bash -c 'a && b'", "./true", "false",
		"(set -e; a; echo ok)", "cd web && npm test", "test 1 = 2", `[ "$a" = "$b" ]`, "wait $pid", "'unclosed", ". ./check.sh",
		"until curl -f x; do sleep 1; done", "(a; exit $?)", "(a; s=$?; b; exit $s)", "echo x | grep y", "[[ -f x ]]",
		"(trap 'rm -f x' EXIT; a)", "(trap 'exit 0' INT; a)", "(trap 'exit 0' EXIT; trap - EXIT; a)", "(trap 'exit 0' ERR; a || exit 1)",
		"(trap 'b || exit 1; exit 0' EXIT; a)", "(trap 'echo bye; exit' EXIT; a)", "(set -e; a; trap 'exit 0' EXIT; b)",
	},
	Step: {
		"cd web", "export A=$(b)", "A=1", "set -euo pipefail", "sleep 2", "wait", "kill $! || true", "rm -rf out && mkdir out",
		". .venv/bin/activate", "echo A=1 > .env", "f() { a; }", "a || status=$?", "cd web || exit 1", "wait $pid || true",
	},
	Background: {"npm start &", "cd web && npm start >log 2>&1 &", "(npm start &)"},
	Label:      {"echo ok", `printf '%s\n' "all pass"`},
	Vacuous: {
		"true", ":", "/bin/true", "exit 0", "a || true", "a || :", "a || echo failed", "a || exit 0", "a && b || true", "true || a",
		"(a; true)", "{ a; echo done; }", "if a; then echo y; else echo n; fi", "echo $(a)", "sh -c 'a || true'", "! false",
		"bash -c 'a | tee log'", "[ 1 -eq 1 ]", "time true", "(a || true) | tee log", "(exit 0; a)", "(a; true; exit $?)",
		"(trap 'exit 0' EXIT; a || exit 1)", `bash -ec 'trap "exit 0" ERR; a | b; c'`, "(f() { rm x; exit 0; }; trap f 0; a)",
	},
}

func TestRoleOf(t *testing.T) {
	for want, statements := range roles {
		for _, statement := range statements {
			if got := RoleOf(statement); got != want {
				t.Errorf("RoleOf(%q) = %d, want %d", statement, got, want)
			}
		}
	}
}

func TestCanFailFollowsOptions(t *testing.T) {
	for text, want := range map[string]bool{
		"a\necho done": true, "set +e\na\necho done": false, "a | tee log": false,
		"set -o pipefail\na | tee log": true, "a || true\necho done": false, "set +e\na\nexit 0": false,
	} {
		if got := CanFail(text, Options{ErrExit: true}); got != want {
			t.Errorf("CanFail(%q) = %v", text, got)
		}
	}
}

func TestWhatCannotFailNeverFailsInBash(t *testing.T) {
	var statement func(t *rapid.T, depth int) string
	statement = func(t *rapid.T, depth int) string {
		if depth == 0 {
			return rapid.SampledFrom([]string{"true", "false", "good", "bad", "exit 0", "exit 1", "exit $?"}).Draw(t, "call")
		}
		a, b := "{ "+statement(t, depth-1)+"; }", statement(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
		return rapid.SampledFrom([]string{
			a + " && " + b, a + " || " + b, a + " | { " + b + "; }", "(" + a + "; " + b + ")", "{ ! " + a + "; }",
			"if " + a + "; then " + b + "; fi", "(set -e; " + b + "; " + a + ")",
			"(trap 'exit 0' EXIT; " + a + "; " + b + ")", "(trap 'exit 0' ERR; " + a + "; " + b + ")",
		}).Draw(t, "form")
	}
	rapid.Check(t, func(t *rapid.T) {
		text := statement(t, 2)
		if !CanFail(text, Options{Pipefail: true}) {
			if err := exec.Command("bash", "-o", "pipefail", "-c", "good() { :; }; bad() { return 1; }; "+text).Run(); err != nil {
				t.Fatalf("%s failed: %v", text, err)
			}
		}
	})
}

func TestCountEveryTurn(t *testing.T) {
	for text, passes := range map[string]bool{
		"for c in true true; do $c; done":                                  true,
		"for c in false true; do $c; done":                                 false,
		"for c in false true\ndo\n  $c && echo ok # why\ndone >/dev/null":  false,
		"cd . && for c in false true; do ($c) done | cat":                  false,
		"for a in false true; do for b in $a true; do $b; done; done":      false,
		"for a in 1 2; do for b in 1 2; do true; done done":                true,
		"printf 'false\\ntrue\\n' | while read -r c; do $c; done":          false,
		"while read -r c; do $c; done <<END\nfalse\ntrue\nEND":             false,
		"for c in false true; do (set -e; $c; true); done":                 false,
		"for n in 1 2; do [ $n = 2 ] && echo ok; done":                     false,
		"for n in 1 2; do [ $n = 2 ] && true; done":                        true,
		"for c in false true; do $c && break; done":                        true,
		"for c in false true; do $c || continue; done":                     true,
		"set -eu; for c in false true; do $c && n=1; done; test $n = 1":    true,
		"for ((n = 0; n < 2; n++)); do test $n = 1; done":                  false,
		"test \"$(for c in false true; do $c; done; echo $?)\" = 0 # done": true,
	} {
		if out, err := exec.Command("bash", "-o", "pipefail", "-c", CountEveryTurn(text)).CombinedOutput(); (err == nil) != passes || strings.Contains(string(out), "syntax") {
			t.Errorf("%q: %v %s", CountEveryTurn(text), err, out)
		}
	}
}

func TestSplit(t *testing.T) {
	if got := Split("a; b &\nc &&\n d # note"); !slices.Equal(got, []string{"a", "b &", "c &&\n d"}) {
		t.Errorf("got %q", got)
	}
}

func TestMissing(t *testing.T) {
	for _, c := range []struct {
		text       string
		exitCode   int
		tail, want string
	}{
		{"npm test", 127, "> jest\nsh: 1: jest: not found", "jest"},
		{"make", 2, "make: cargo: No such file or directory\nmake: *** [Makefile:2: all] Error 127", "cargo"},
		{"./run", 127, "/usr/bin/env: ‘node’: No such file or directory", "node"},
		{"./run", 127, "./run: line 3: mvn: command not found", "mvn"},
		{"python3 -m pytest", 1, "/usr/bin/python3: No module named pytest", "pytest"},
		{".venv/bin/ruff", 127, "bash: line 3: .venv/bin/ruff: No such file or directory", ".venv/bin/ruff"},
		{`test -z "$(gofmt -l .)"`, 0, "bash: gofmt: command not found", "gofmt"},
		{"python3 x || python x", 0, "bash: python3: command not found", ""},
		{"./check.sh", 127, "bash: line 3: ./check.sh: No such file or directory", ""},
		{"go test", 1, "sh: 1: helper: not found\nFAIL", ""},
	} {
		if got := Missing(c.text, c.exitCode, c.tail); got != c.want {
			t.Errorf("Missing(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzRoleOf(f *testing.F) {
	for _, statements := range roles {
		for _, statement := range statements {
			f.Add(statement)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if RoleOf(text) == Proof && !CanFail(text, Options{Pipefail: true}) {
			t.Errorf("%q is a proof that cannot fail", text)
		}
		if _, ok := parse(text); ok && len(text) < maxSize/100 {
			if _, ok := parse(CountEveryTurn(text)); !ok {
				t.Errorf("%q became %q", text, CountEveryTurn(text))
			}
		}
		if len(Split(text)) == 0 {
			t.Errorf("%q was lost", text)
		}
	})
}
