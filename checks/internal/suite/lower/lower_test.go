package lower

import (
	"strings"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/checks/internal/syntax"
)

func parse(t *testing.T, text string) *Source {
	t.Helper()
	source, err := Parse(syntax.Ruby, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestPathsFindChildren(t *testing.T) {
	root := parse(t, "# note\n\nx = add(1, # one\n 2)").Root
	for path, want := range map[string]string{
		"0/left": "x", "assignment/right/method": "add", "0/right/arguments/-1": "2", "0/absent|left": "x", "0/absent/0": "", "7": "",
	} {
		if got := root.Get(path).Text(); got != want {
			t.Errorf("%s is %q in %s, want %q", path, got, root, want)
		}
	}
	if line := root.Get("0/right/arguments/1").Line; line != 4 {
		t.Errorf("the second argument is on line %d, want 4", line)
	}
}

func TestRulesLowerAndPlace(t *testing.T) {
	w := NewWalker(Rules{"integer float": Number, "operator_assignment": Assign("left", "right"), "string": Text("string_content")})
	body := w.Under(parse(t, "n += 1.5\n\"a\\n\"\n[f]").Root, "")
	if sum := body[0].Kid(1); sum.Text != "+" || !sum.Kid(1).Is(tree.KindNumber) {
		t.Errorf("n += 1.5 assigns %+v", sum)
	}
	if body[1].Text != "a\n" || body[1].Line != 2 {
		t.Errorf("the string is %+v", body[1])
	}
	if !body[2].Is(tree.KindOp) || body[2].Kid(0).Dotted() != "f" {
		t.Errorf("a kind with no rule is %+v", body[2])
	}
}

func TestOnlyFlawsThatMayHideATestCount(t *testing.T) {
	source := parse(t, "x = 1\n) ) }\n")
	if err := source.Check("assert"); err != nil {
		t.Errorf("a flaw with no assertion: %v", err)
	}
	if err := source.Check(); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v, want an error for line 2", err)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	if _, err := Parse(syntax.Ruby, []byte(strings.Repeat("[", 6000)+strings.Repeat("]", 6000))); err == nil {
		t.Error("6000 levels were accepted")
	}
}

func TestText(t *testing.T) {
	if got := Unescape(`a\n\'\u00e9\d\`); got != "a\n'é\\d\\" {
		t.Errorf("Unescape gave %q", got)
	}
	if got := Dedent("\n    a\n\n      b\n  "); got != "a\n\n  b" {
		t.Errorf("Dedent gave %q", got)
	}
}
