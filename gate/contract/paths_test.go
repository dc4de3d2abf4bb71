package contract

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func blockFenced(words string) (Contract, error) {
	return Parse("c.md", []byte("## Proof commands\n```sh "+words+"\nmake\n```\n"))
}

func TestTheWordsOfAFence(t *testing.T) {
	for words, want := range map[string]string{
		`Independent`:                     "independent",
		`title="setup and test" linenos`:  "",
		`setup paths="web/**, *.{js,ts}"`: "setup paths=web/**,*.{js,ts}",
		`paths=a, b paths=!c independent`: "independent paths=a,b,!c",
		`path=web`:                        "c.md:2: `path=web` has no effect",
		`paths=`:                          "c.md:2: `paths=` names no path",
		`paths=web/[a`:                    "c.md:2: `paths=` has the broken pattern",
		`setup independent`:               "c.md:2: a block cannot be both",
	} {
		var got string
		if read, err := blockFenced(words); err != nil {
			got = err.Error()
		} else {
			got = read.Proofs[0].Fence() + strings.Join(read.Notes, "")
		}
		if got != want && (!strings.HasPrefix(want, "c.md") || !strings.HasPrefix(got, want)) {
			t.Errorf("%s gives %q, want %q", words, got, want)
		}
	}
}

func FuzzFence(f *testing.F) {
	for _, seed := range []string{"independent paths=a,{b,c}/**", `setup paths="!a, /b"`, "paths=!", `paths=\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		read, _ := blockFenced(words)
		for _, block := range read.Proofs {
			if paths := block.Paths.From("pkg"); !paths.Covers(paths) {
				t.Errorf("%q does not cover itself", paths)
			}
		}
	})
}

func TestPathsAreWrittenFromTheirFolder(t *testing.T) {
	paths := Paths{"src/", "../lib", "/go.mod", "!**/*.md"}.From("pkg/[id]")
	for name, want := range map[string]bool{
		"pkg/[id]/src/a/b.go": true, "pkg/lib/a.go": true, "go.mod": true,
		"pkg/i/src/a.go": false, "pkg/[id]/src/a.md": false, "pkg/library/a.go": false,
	} {
		if paths.Has(name) != want {
			t.Errorf("Has(%s) = %v", name, !want)
		}
	}
}

func TestASetThatCoversAnotherLosesNoFile(t *testing.T) {
	joined := func(segments ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(segments), 1, 3), func(parts []string) string { return strings.Join(parts, "/") })
	}
	sets := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "!"}).Draw(t, "sign") + joined("a", "b", "*", "**", "*.md", "{a,b}").Draw(t, "pattern")
	}), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		wide, narrow := Paths(sets.Draw(t, "wide")), Paths(sets.Draw(t, "narrow"))
		names := rapid.SliceOfN(joined("a", "b", "c.md"), 30, 30).Draw(t, "names")
		if at := slices.IndexFunc(names, func(name string) bool { return narrow.Has(name) && !wide.Has(name) }); at >= 0 && wide.Covers(narrow) {
			t.Fatalf("%q is said to cover %q, but lacks %s", wide, narrow, names[at])
		}
	})
}
