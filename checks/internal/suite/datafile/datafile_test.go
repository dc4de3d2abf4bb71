package datafile

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func spell(n *tree.Node) string {
	parts := make([]string, len(n.Kids))
	for i, kid := range n.Kids {
		parts[i] = spell(kid)
	}
	switch n.Kind {
	case tree.KindPair:
		return strings.Join(parts, ":")
	case tree.KindList, tree.KindRecord:
		return "(" + strings.Join(parts, " ") + ")"
	case tree.KindString:
		return "'" + n.Text
	default:
		return n.Text
	}
}

func TestRowsKeepTheirValuesAndPlaces(t *testing.T) {
	for _, c := range []struct {
		name, content string
		form          Form
		want          string
	}{
		{"a.json", "[\n {\"a\": 1, \"a\": 2},\n [true, \"x\"]\n]", Document, `2 {"a": 1, "a": 2} ('a:2); 3 [true, "x"] (true 'x); `},
		{"a.yaml", "- &é {a: 1}\n- b: '2'\n", Document, ""},
		{"a.yaml", "- &r {a: 1}\n- <<: *r\n  b: '2'\n", Document, "1 &r {a: 1} ('a:1); 2 <<: *r\n  b: '2' ('a:1 'b:'2); "},
		{"a.yml", "a: 1\n---\na: 2\n", Document, "1 a: 1 ('a:1); 3 a: 2 ('a:2); "},
		{"a.toml", "[x]\na = 1\n\n[y]\na = [true]\n", Document, "1 [x]\na = 1 'x:('a:1); 4 [y]\na = [true] 'y:('a:(true)); "},
		{"a.toml", "[[c]]\na = 1\n[[c]]\na = 2\n", Document, "3 c]] 'c:(('a:1) ('a:2)); "},
		{"a.csv", "a;b\n1;\"x;y\"\n", Headed, `2 1;"x;y" ('a:'1 'b:'x;y); `},
		{"a.tsv", "1\t2\n", Document, "1 1\t2 ('1 '2); "},
		{"a.jsonl", "{}\n\n[]\n", Lines, "1 {} '{}; 3 [] '[]; "},
		{"a.json", "[1,", Document, ""},
		{"a.yaml", "&a [*a]", Document, ""},
	} {
		var got strings.Builder
		if lowered := Lower(c.name, []byte(c.content), c.form); lowered != nil {
			for _, row := range lowered.Kids {
				fmt.Fprintf(&got, "%d %s %s; ", row.Line, c.content[row.Start:row.End], spell(row))
			}
		}
		if got.String() != c.want {
			t.Errorf("%s %q: got %q, want %q", c.name, c.content, got.String(), c.want)
		}
	}
}

func TestPlacesLieInsideAnyFile(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"[", "]", "{", "}", "a", "1", "é", `"`, ",", ": ", " = ", ".", "- ", "\n", "\r", "  ", "&a ", "*a", "<<", "[[a]]\n", "---\n"})
	rapid.Check(t, func(t *rapid.T) {
		content := strings.Join(rapid.SliceOfN(pieces, 0, 14).Draw(t, "pieces"), "")
		for _, extension := range extensions {
			for _, form := range []Form{Document, Headed, Lines} {
				Lower("a"+extension, []byte(content), form).Walk(func(n *tree.Node) bool {
					if n.Start > n.End || int(n.End) > len(content) {
						t.Fatalf("%s: %v lies outside %q", extension, n.Span, content)
					}
					return true
				})
			}
		}
	})
}

func TestOnlyTestDataMayHoldATable(t *testing.T) {
	for name, want := range map[string]bool{
		"test/a.json": true, "src/fixtures/a.csv": true, "src/slug.cases.yaml": true, "src/locales.json": false, "src/latest.json": false, "test/a.txt": false,
	} {
		if Is(name) != want {
			t.Errorf("Is(%q) = %t", name, !want)
		}
	}
}
