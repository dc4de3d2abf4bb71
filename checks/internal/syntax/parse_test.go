package syntax

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestEachFileGetsAGrammarThatReadsIt(t *testing.T) {
	for name, text := range map[string]string{
		"a.jsx": "const a = <b/>;", "a.MTS": "const a = <T>b;", "a.tsx": "const a: B = <b/>;",
		"a.py": "def a(): pass", "a.rs": "fn a() {}", "A.java": "class A {}", "a.kt": "fun a() = 1\n",
		"A.cs": "namespace A;", "x/Rakefile": "task :a do\nend", "a.php": "<?php echo $a;",
		"wide.js": "a" + strings.Repeat("é", chunkSize) + " = 1;",
	} {
		err := Parse(t.Context(), LanguageOf(name), []byte(text), func(root *Node) error {
			if root.HasError() || root.ChildCount() == 0 {
				t.Errorf("%s was read as %s", name, root.ToSexp())
			}
			return nil
		})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	use := func(*Node) error { return nil }
	if err := Parse(t.Context(), LanguageOf("a.txt"), nil, use); err == nil {
		t.Error("an unknown language was parsed")
	}
	if err := Parse(t.Context(), Python, make([]byte, maxSize+1), use); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a huge file gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Parse(ctx, Python, []byte(strings.Repeat("a = 1\n", 1000)), use); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled parse gave %v", err)
	}
}

func TestWalkKeepsOrderAndPrunes(t *testing.T) {
	text := []byte("a(b); [c]; d")
	var names []string
	err := Parse(t.Context(), JavaScript, text, func(root *Node) error {
		Walk(root, func(node *Node) bool {
			if node.Kind() == "identifier" {
				names = append(names, node.Utf8Text(text))
			}
			return node.Kind() != "array"
		})
		return nil
	})
	if want := []string{"a", "b", "d"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %v, %v; want %v", names, err, want)
	}
}

func BenchmarkParse(b *testing.B) {
	text := []byte(strings.Repeat("it('adds', () => { expect(add(1, 2)).toBe(3); });\n", 80))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if err := Parse(b.Context(), JavaScript, text, func(*Node) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
