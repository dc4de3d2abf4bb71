package contract

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

type reading struct {
	Goal               string
	Criteria, Commands []string
	Rounds             int
}

func drawTitle(t *rapid.T, name string) string {
	name = rapid.SampledFrom([]string{name, strings.ToUpper(name), strings.ToLower(name)}).Draw(t, "case")
	return rapid.SampledFrom([]string{"", "🎯 ", "✅️ "}).Draw(t, "emoji") + name
}

func drawScript(t *rapid.T, commands []string) string {
	prompt := rapid.SampledFrom([]string{"", "$ "}).Draw(t, "prompt")
	var script strings.Builder
	for _, command := range commands {
		if rapid.Bool().Draw(t, "continued") {
			command = strings.Replace(command, " ", " \\\n    ", 1)
		}
		script.WriteString(prompt + command + rapid.SampledFrom([]string{"\n", "  # it's why\n", "\n\n# next\n"}).Draw(t, "end"))
	}
	return "```" + rapid.SampledFrom([]string{"", "sh", "BASH", "console"}).Draw(t, "language") + "\n" + script.String() + "```"
}

func drawDocument(t *rapid.T, want reading) []byte {
	heading := rapid.SampledFrom([]string{"# %s\n", "### %s ###\n\n", "%s\n===\n", "%s\n---\n\n", "**%s:**\n", "**%s**\n\n", "## 1. %s:\n"}).Draw(t, "heading")
	bullet := rapid.SampledFrom([]string{"- ", "* [ ] ", "+ [X] ", "1. "}).Draw(t, "bullet")
	var text string
	for _, section := range rapid.Permutation([][2]string{
		{"Goal", want.Goal},
		{"Acceptance Criteria", bullet + strings.Join(want.Criteria, "\n"+bullet)},
		{"Proof Commands", drawScript(t, want.Commands)},
		{"Iteration Budget", fmt.Sprintf("Up to %d rounds.", want.Rounds)},
		{"Deployment", "```sh\nmake deploy\n```"},
	}).Draw(t, "order") {
		text += fmt.Sprintf(heading, drawTitle(t, section[0])) + section[1] + "\n\n"
	}
	text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
	encoded, err := rapid.SampledFrom([]func(string) (string, error){
		unicode.UTF8.NewEncoder().String,
		unicode.UTF8BOM.NewEncoder().String,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	}).Draw(t, "encoding")(text)
	if err != nil {
		t.Fatal(err)
	}
	return []byte(encoded)
}

func TestEveryWayOfWritingReadsTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sentence := rapid.StringMatching(`Thé [a-z]{1,8}( [a-z0-9]{1,8}){0,4}\.`)
		command := rapid.SampledFrom([]string{"go test ./...", `grep -E '(a|#b)' "x  y"`, "make a && make b", "A=1 ./run.sh | tee log"})
		want := reading{
			Goal:     sentence.Draw(t, "goal"),
			Criteria: rapid.SliceOfN(sentence, 1, 4).Draw(t, "criteria"),
			Commands: rapid.SliceOfN(command, 1, 4).Draw(t, "commands"),
			Rounds:   rapid.IntRange(1, 5).Draw(t, "rounds"),
		}
		document := drawDocument(t, want)
		got, err := Parse("c.md", document)
		if diff := cmp.Diff(want, reading{got.Goal, got.CriteriaTexts(), got.Commands(), got.MaxRounds}); err != nil || diff != "" {
			t.Fatalf("%v\n%s\n%s", err, diff, document)
		}
	})
}

func FuzzParse(f *testing.F) {
	samples, _ := filepath.Glob("testdata/forms/*")
	for _, sample := range samples {
		content, err := os.ReadFile(sample)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(content)
	}
	f.Add([]byte("## Proofs\n|a|command|\n|-|-|\n|`x`|\n\n- [ ] **b**: `make c` and `d`\n```\n$ a <<E\n> E\n```\n## Settings\n```\nweb: &a {paths: [/], users: {a: {b: c}}}\n```"))
	f.Fuzz(func(t *testing.T, content []byte) {
		parsed, err := Parse("c.md", content)
		if err != nil {
			if fault, ok := errors.AsType[*Error](err); !ok || fault.Path != "c.md" || fault.Line < 0 {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if parsed.MaxRounds < 1 || parsed.MaxRounds > mostRounds {
			t.Fatalf("budget %d", parsed.MaxRounds)
		}
		for _, command := range parsed.Commands() {
			if strings.TrimSpace(command) == "" {
				t.Fatal("an empty command")
			}
		}
	})
}

func BenchmarkParseLargest(b *testing.B) {
	for name, unit := range map[string]string{
		"criteria": "- [ ] **Speed:** `go test ./...` passes for this one.\n",
		"wrapped":  "one more line of the same paragraph\n",
		"headings": "### A part\nText.\n\n",
		"one line": "word &amp; ",
	} {
		content := []byte("## Criteria\n" + strings.Repeat(unit, (maxFileSize-20)/len(unit)))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Parse("c.md", content); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
