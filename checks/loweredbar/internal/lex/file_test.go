package lex

import (
	"strings"
	"testing"
)

// In each sample, "note" is in a comment, "text" in a string and "code" in neither.
var samples = map[string]string{
	"a.go":   "package a // note\nvar code = `// text`",
	"a.tsx":  "const a = <p>it's // text {/* note */}</p>, b = /\\/\\/text/, c = `text ${code}`",
	"a.py":   "'''# text'''\na = f'text {code}' # note",
	"a.rb":   "a = <<~X\n  # text\nX\ncode # note\n",
	"a.rs":   "fn a<'b>(code: &'b str) { r#\"// text\"#; \"text\"; } // note",
	"A.java": "class A { String code = \"\"\"\n// text\n\"\"\" + \"text\"; /* note */ }",
	"a.kt":   "val code = \"\"\"\n// text\"\"\" + \"text\" // note\n",
	"A.cs":   "var code = @\"\n// text\" + \"text\" + $\"text\" + \"\"\"text\"\"\"; // note",
	"a.php":  "text <?php $code = <<<'X'\n// text\nX;\n'text'; \"text\"; # note",
	"a.sh":   "echo it's $# code # note\ncat <<EOF\n# text\nEOF\n",
	"a.yml":  "help: |\n  # text\nrun: |\n  code # note\n",
	"a.vue":  "<a href=http://code title=\"text\"><!-- note -->",
	"a.lua":  "code('-- text') -- note",
}

func TestViews(t *testing.T) {
	for name, text := range samples {
		file, err := Read(t.Context(), name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(file.Plain, "note") || strings.Count(file.Plain, "text") != strings.Count(text, "text") ||
			strings.Contains(file.Code, "text") || !strings.Contains(file.Code, "code") {
			t.Errorf("%s:\nplain %q\ncode  %q", name, file.Plain, file.Code)
		}
	}
}

func FuzzRead(f *testing.F) {
	for name, text := range samples {
		f.Add(name, text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		file, err := Read(t.Context(), name, []byte(text))
		if err != nil || len(file.Code) != len(text) || strings.Count(file.Code, "\n") != file.Lines()-1 {
			t.Fatalf("the views do not line up: %v", err)
		}
		for _, span := range append(file.Enclosing(len(text)/2), append(file.Comments, file.Statement(len(text)/2))...) {
			if span.Start > span.End || span.End > len(text) {
				t.Fatalf("%v is no span of %q", span, text)
			}
		}
	})
}
