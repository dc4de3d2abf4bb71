package source

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestKeywordsAgreeWithAPlainSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[abA!@]{1,5}`), 1, 4).Draw(t, "words")
		text := rapid.StringMatching("[abAB!@`]{0,30}").Draw(t, "text")
		want := false
		for _, word := range words {
			want = want || strings.Contains(strings.ToLower(text), strings.ToLower(word))
		}
		if got := NewKeywords(words...).In([]byte(text)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
