package source

import (
	"bytes"
	"testing"
)

func TestText(t *testing.T) {
	for name, c := range map[string]struct{ file, raw, want string }{
		"plain":               {"a.go", "a\nb\n", "a\nb\n"},
		"UTF-8 mark":          {"a.cs", "\xEF\xBB\xBFa", "a"},
		"CRLF":                {"a.go", "a\r\nb", "a\nb"},
		"CR ends a line":      {"a.py", "# a\rb", "# a\nb"},
		"CR ends no line":     {"a.go", "// a\rb", "// a\rb"},
		"line separator":      {"a.js", "// a\u2028b", "// a\nb"},
		"NUL":                 {"a.js", "/*\x00*/", "/* */"},
		"UTF-16 LE":           {"a.cs", "\xFF\xFEa\x00\r\x00\n\x00", "a\n"},
		"UTF-16 BE":           {"a.cs", "\xFE\xFF\x00a", "a"},
		"UTF-16 unmarked":     {"a.cs", "a\x00b\x00c\x00d\x00", "abcd"},
		"UTF-32":              {"a.cs", "\xFF\xFE\x00\x00a\x00\x00\x00", "a"},
		"only a wide opening": {"a.rb", "#\x00a\x00\nputs 12", "# a \nputs 12"},
	} {
		if got := string(Text(c.file, []byte(c.raw))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte("\xFF\xFEa\x00\x00"))
	f.Add([]byte("a\r\n\x00"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if text := Text("a.js", raw); bytes.ContainsAny(text, "\x00\r") {
			t.Errorf("%q became %q", raw, text)
		}
	})
}
