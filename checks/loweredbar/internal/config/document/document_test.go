package document

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"
)

func reading(name, content string) Reader {
	return func(asked string) ([]byte, error) {
		if asked != name {
			return nil, fs.ErrNotExist
		}
		return []byte(content), nil
	}
}

// samples each set a.b to 7 on their third line.
var samples = map[string]string{
	"a.json":   "// note\n{\"a\": {\n\"b\": 7, }}",
	"a.yml":    "x: &x\n  c: 1\n  b: 7\na: {<<: *x}",
	"a.neon":   "a:\n\tc: %root%/src\n\tb: 7",
	"a.toml":   "[a]\nc = [1, {d = 2}]\nb = 7",
	"a.ini":    "[a]\n; note\nb = 7  # note",
	"a.xml":    "<a>\n<c d='1'/>\n<b>7</b></a>",
	"a.ts":     "import x from 'x';\nconst n: number =\n7;\nexport default defineConfig({ a: { ...{ b: 1 }, b: n } });",
	"a.cjs":    "const c = { a: {} };\nmodule.exports = c;\nc.a.b = 3 + 4;",
	"a.gradle": "/* { */\na {\n  b.set(7)\n}",
	"a.py":     "def a():\n    c(1)\n    b = 7",
	".toolrc":  "a:\n  c: 1\n  b: 7",
	"self.js":  "const me = require('./self');\nmodule.exports = { a: {\nb: 7 } };",
}

func TestEachFormatGivesTheValueAndItsLine(t *testing.T) {
	for name, content := range samples {
		root, err := Load(t.Context(), name, reading(name, content))
		if items := root.Get("a", "b").Items(); err != nil || len(items) != 1 || items[0].Text != "7" || items[0].Line != 3 {
			t.Errorf("%s: a.b is %+v (%v); want 7 on line 3", name, root.Get("a", "b"), err)
		}
	}
}

func doubling(first, next string) string {
	text := first
	for i := 1; i < 60; i++ {
		text += fmt.Sprintf(next, i, i-1)
	}
	return text
}

func TestHostileInputIsRefused(t *testing.T) {
	nested := strings.Repeat("[", 500) + strings.Repeat("]", 500)
	for name, content := range map[string]string{
		"bomb.yml":    doubling("a0: &a0 [x]\n", "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]\n"),
		"cycle.yml":   "a: &a [*a]",
		"bomb.js":     doubling("const a0 = [1];\n", "const a%[1]d = [a%[2]d, a%[2]d];\n") + "export default a59;",
		"spread.js":   doubling("const a0 = [1];\n", "const a%[1]d = [...a%[2]d, ...a%[2]d];\n"),
		"bomb.py":     doubling("a0 = [1]\n", "a%[1]d = [a%[2]d, a%[2]d]\n"),
		"deep.json":   nested,
		"deep.yml":    nested,
		"deep.toml":   "a = " + nested,
		"deep.xml":    strings.Repeat("<a>", 500) + strings.Repeat("</a>", 500),
		"deep.gradle": strings.Repeat("a {", 500) + strings.Repeat("}", 500),
		"large.ini":   strings.Repeat("#", MaxBytes+1),
		"broken.json": `{"a": `,
		"broken.toml": "[a",
		"broken.ini":  "[a",
		"broken.rb":   "a do",
	} {
		if _, err := Load(t.Context(), name, reading(name, content)); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestFormatsAgree(t *testing.T) {
	word := rapid.StringMatching(`[a-z][a-z_-]{0,8}`)
	encoders := map[string]func(any) ([]byte, error){"a.json": json.Marshal, "a.yml": yaml.Marshal, "a.toml": toml.Marshal}
	rapid.Check(t, func(rt *rapid.T) {
		sections := rapid.MapOfN(word, rapid.MapOfN(word, rapid.IntRange(0, 999), 1, 4), 1, 4).Draw(rt, "sections")
		for name, encode := range encoders {
			content, _ := encode(sections)
			root, err := Load(t.Context(), name, reading(name, string(content)))
			for section, values := range sections {
				for key, want := range values {
					if got := root.Get(section, key).Value(); got != fmt.Sprint(want) {
						rt.Fatalf("%s: %s.%s is %q (%v); want %d", name, section, key, got, err, want)
					}
				}
			}
		}
	})
}

func FuzzLoad(f *testing.F) {
	for name, content := range samples {
		f.Add(name, content)
	}
	f.Add("Rakefile", "task default: %i[a b]\nRake::TestTask.new { |t| t.pattern = 'x' }")
	f.Fuzz(func(t *testing.T, name, content string) {
		if root, err := Load(t.Context(), name, reading(name, content)); root == nil && err == nil {
			t.Error("neither a tree nor an error")
		}
	})
}
