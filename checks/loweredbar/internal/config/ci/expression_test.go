package ci

import (
	"strings"
	"testing"
)

func TestAnExpressionPastTheLimitIsNotJudgedByItsStart(t *testing.T) {
	for terms, want := range map[int]truth{10: no, maxTokens: maybe} {
		if got := pullRequest("pull_request").truth(strings.Repeat("true && ", terms) + "!true"); got != want {
			t.Errorf("%d terms gave %v, want %v", terms, got, want)
		}
	}
}

func FuzzExpression(f *testing.F) {
	f.Add("${{ github.event_name == 'push' && !cancelled() }}")
	f.Add(`$CI_COMMIT_REF_NAME =~ /^main$/ || contains(fromJSON('["a"]'), matrix.os)`)
	f.Add("!((a == ' && f(,")
	f.Fuzz(func(t *testing.T, text string) {
		values := pullRequest("pull_request")
		if got := values.truth(text); got < no || got > yes {
			t.Errorf("truth is %v", got)
		}
		if !strings.Contains(text, "${{") && values.expand(text) != text {
			t.Errorf("plain text became %q", values.expand(text))
		}
	})
}
