package fluent

import (
	"errors"
	"testing"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func TestWordsParse(t *testing.T) {
	for _, words := range []tree.Words{matchers, predicates, views} {
		if err := words.Validate(); err != nil {
			t.Error(err)
		}
	}
}

func TestNamesOfOneGistHaveOneMeaning(t *testing.T) {
	for name, meaning := range matchers {
		if key, _ := gist(name); matcherGists()[key] != meaning {
			t.Errorf("%s means %q, but another name with the gist %q means %q", name, meaning, key, matcherGists()[key])
		}
	}
}

func TestLibrariesShareAGist(t *testing.T) {
	for name, wantNegated := range map[string]bool{"isEqualTo": false, "must_equal": false, "toEqual": false, "ShouldNotEqual": true, "wont_equal": true} {
		if key, negated := gist(name); key != "equal" || negated != wantNegated {
			t.Errorf("%s has the gist %q, negated: %v", name, key, negated)
		}
	}
}

func TestATreeThatDoublesAtEachLevelIsRefused(t *testing.T) {
	chain := tree.Name("x")
	for range 60 {
		chain = tree.Call(tree.Member(chain, "twice"))
	}
	_, err := Rewrite([]*tree.Node{chain}, func(c *Call) *tree.Node { return c.Method(tree.Words{"twice/0": "a + a"}) })
	if !errors.Is(err, errTangled) {
		t.Errorf("got %v", err)
	}
}
