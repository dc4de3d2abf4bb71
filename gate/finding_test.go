package gate

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"testing"

	"pgregory.net/rapid"
)

func idOf(finding Finding) string { return Identify([]Finding{finding})[0].ID }

var sample = Finding{
	Rule: "r", Path: "p", Subject: "s", Before: "a b", After: "c",
	URL: "http://127.0.0.1:1/x?y", Header: "h", Viewport: 375, Selector: "#i",
}

// Waivers in pull request comments name ids, so the recipe must never change.
func TestTheIDRecipeIsFixed(t *testing.T) {
	sum := sha256.Sum256([]byte(`["r" "p" "s" "a b" "c" "/x?y" "h" "375" "#i"]1`))
	if got, want := idOf(sample), fmt.Sprintf("%x", sum[:8]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatAnIDCovers(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*Finding)
		same bool
	}{
		"line":           {func(f *Finding) { f.Line = 9 }, true},
		"wording":        {func(f *Finding) { f.Message, f.Remedy, f.Detail = "m", "r", "d" }, true},
		"indentation":    {func(f *Finding) { f.Before = "\ta\n  b " }, true},
		"port":           {func(f *Finding) { f.URL = "http://localhost:2/x?y" }, true},
		"rule":           {func(f *Finding) { f.Rule += "x" }, false},
		"path":           {func(f *Finding) { f.Path += "x" }, false},
		"subject":        {func(f *Finding) { f.Subject += "x" }, false},
		"before":         {func(f *Finding) { f.Before += "x" }, false},
		"after":          {func(f *Finding) { f.After += "x" }, false},
		"page":           {func(f *Finding) { f.URL += "x" }, false},
		"header":         {func(f *Finding) { f.Header += "x" }, false},
		"width":          {func(f *Finding) { f.Viewport++ }, false},
		"selector":       {func(f *Finding) { f.Selector += "x" }, false},
		"field boundary": {func(f *Finding) { f.Before, f.After = "a", "b c" }, false},
	} {
		edited := sample
		c.edit(&edited)
		if same := idOf(edited) == idOf(sample); same != c.same {
			t.Errorf("%s: the id is the same: %t, want %t", name, same, c.same)
		}
	}
}

func TestIDsAreDistinctAndUnmovedByOtherFindings(t *testing.T) {
	form := regexp.MustCompile(`^[0-9a-f]{16}$`)
	rapid.Check(t, func(t *rapid.T) {
		findings := rapid.SliceOfN(anyFinding, 1, 8).Draw(t, "findings")
		alone, beside := Identify(findings), Identify(append([]Finding{sample}, findings...))
		again, seen := Identify(alone), map[string]bool{}
		for i, finding := range alone {
			if !form.MatchString(finding.ID) || seen[finding.ID] || finding.ID != beside[i+1].ID || finding.ID != again[i].ID {
				t.Fatalf("finding %d has the id %q", i, finding.ID)
			}
			seen[finding.ID] = true
		}
	})
}
