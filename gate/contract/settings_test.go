package contract

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/gate"
)

var knownRules = []gate.Rule{
	{ID: "suppression", Default: gate.Block, Configurable: true},
	{ID: "advice", Default: gate.Warn, Configurable: true},
	{ID: "proof-failed", Default: gate.Block},
}

func withSettings(yaml string) string { return "## Settings\n" + fence("yaml", yaml) }

func TestSettingsAreReadOverTheDefaults(t *testing.T) {
	got := mustParse(t, withSettings("setup: npm ci\nrules: {suppression: off}\nweb:\n  url: http://127.0.0.1:1\n  paths: [/a]\nignore:"))
	want := DefaultSettings()
	equal(t, want.Timeout, 20*time.Minute)
	equal(t, want.Web.Paths, []string{"/"})
	want.Setup, want.Rules = []string{"npm ci"}, map[string]gate.Level{"suppression": gate.Off}
	want.Web.URL, want.Web.Paths = "http://127.0.0.1:1", []string{"/a"}
	equal(t, got.Settings, want)
	equal(t, []int{got.SettingLine("web.paths"), got.SettingLine("web.start"), got.SettingLine("timeout")}, []int{7, 5, 0})
}

func TestSettingsFaults(t *testing.T) {
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for name := 'b'; name < 'k'; name++ {
		bomb += fmt.Sprintf("%c: &%c [%s]\n", name, name, strings.Repeat(fmt.Sprintf("*%c,", name-1), 9))
	}
	for yaml, want := range map[string]string{
		"setup: []\ntimeuot: 5m":        `c.md:4: unknown setting "timeuot"; did you mean "timeout"?`,
		"web:\n  pahts: [/]":            `c.md:4: unknown setting "web.pahts"; did you mean "web.paths"?`,
		"url: http://a":                 `did you mean "web.url"?`,
		"max_rounds: 2":                 "Iteration budget",
		"timeout: 20":                   "such as 90s",
		"timeout: -1s":                  "above zero",
		"criteria: always":              "one of: list, require",
		"rules: {suppression: no}":      "one of: off, warn, block",
		"rules: {suppression: }":        "has no value",
		"rules: [a]":                    "rules must be a set",
		"- a":                           "the settings block must be",
		"setup: [{a: b}]":               "must be text",
		"setup: ['a \"']":               "not valid bash",
		"ignore: ['[a']":                "broken pattern",
		"timeout: 1m\ntimeout: 2m":      "c.md:4: timeout is already set on line 3",
		"timeout: 1m\n---\nnope: 2m":    "c.md:5: unknown setting",
		"setup: [a]\nignore: **/a":      "not valid YAML",
		"web:\n  start: a\n  url: b":    "c.md:5: web.url is not",
		"web: {max_pages: 1.5}":         "whole number",
		"web: &a {sign_in: *a}":         "aliases included",
		bomb:                            "aliases included",
		strings.Repeat("[", 20000):      "not valid YAML",
		strings.Repeat("#\n", 40000):    "64 KiB",
		strings.Repeat("- ", 30) + "a:": "deep",
	} {
		_, err := parse(withSettings(yaml))
		wantError(t, err, want)
	}
	_, err := parse("## Settings\n- timeout: 5m")
	wantError(t, err, "c.md:2: the setting \"timeout\" is not in a yaml code block")
}

func TestRuleNamesAreChecked(t *testing.T) {
	wantError(t, mustParse(t, withSettings("rules:\n  suppressions: warn")).CheckRules(knownRules), `c.md:4: unknown rule "suppressions"; did you mean "suppression"?`)
	wantError(t, mustParse(t, withSettings("rules: {proof-failed: off}")).CheckRules(knownRules), "cannot be changed")
	equal(t, mustParse(t, withSettings("rules: {advice: block}")).CheckRules(knownRules), nil)
}

func TestAJobInheritsWithoutChangingTheRoot(t *testing.T) {
	text := "**Bar:** RFC\n" + withSettings("setup: [a]\nignore: [x]\nrules: {advice: block}\nweb: {static: dist, paths: [/a]}")
	root := mustParse(t, text)
	job, err := ParseOver(root, "job.md", []byte("## Settings\n```\nsetup: [b, a]\nignore: []\nrules: {suppression: warn}\nweb: {paths: [/b]}\n```"))
	if err != nil {
		t.Fatal(err)
	}
	want := mustParse(t, withSettings("setup: [a, b]\nrules: {advice: block, suppression: warn}\nweb: {static: dist, paths: [/a, /b]}"))
	equal(t, job.Settings, want.Settings)
	equal(t, job.Bar, "RFC")
	equal(t, root.Settings, mustParse(t, text).Settings)
}

// refusing collects the weakenings that it refuses.
func refusing(into *[]string) func(Weakening) bool {
	return func(w Weakening) bool {
		*into = append(*into, w.Key+": "+w.Before+" > "+w.After)
		return false
	}
}

func TestReconcile(t *testing.T) {
	const site = "web: {static: dist}"
	for _, c := range []struct{ before, after, merged, weakenings string }{
		{"", "timeout: 9h", "timeout: 9h", ""},
		{"", "ignore: [a]", "", "ignore:  > a"},
		{"ignore: [a, b]", "ignore: [c, b]", "ignore: [b]", "ignore:  > c"},
		{"setup: [a, b]", "setup: [c, b]", "setup: [a, b, c]", "setup: a > "},
		{"criteria: require", "", "criteria: require", "criteria: require > list"},
		{"", "criteria: require", "criteria: require", ""},
		{"", "rules: {suppression: warn, advice: warn}", "rules: {advice: warn}", "rules.suppression: block > warn"},
		{"rules: {advice: block, suppression: off}", "", "rules: {advice: block}", "rules.advice: block > warn"},
		{"", "web: {url: 'http://a', start: b, paths: [/x]}", "web: {url: 'http://a', start: b, paths: [/x]}", ""},
		{site, "", site, "web: {static: dist} > {}"},
		{site, "web: {static: empty}", site, "web.static: dist > empty"},
		{site, "web: {static: dist, browser: ./fake}", site, "web.browser:  > ./fake"},
		{site, "web: {static: dist, paths: [/a]}", "web: {static: dist, paths: [/, /a]}", "web.paths: / > "},
		{"", "github: {self_waivers: true}", "", "github.self_waivers: false > true"},
		{"github: {self_waivers: true}", "", "github: {self_waivers: true}", ""},
	} {
		var found []string
		merged := Reconcile(mustParse(t, withSettings(c.before)).Settings, mustParse(t, withSettings(c.after)).Settings, knownRules, refusing(&found))
		equal(t, merged, mustParse(t, withSettings(c.merged)).Settings)
		equal(t, strings.Join(found, "|"), c.weakenings)
	}
}

// sample has a field of each kind that an area may add.
type sample struct {
	Floor  float64          `yaml:"floor" stricter:"more" default:"0.5"`
	Limit  *int             `yaml:"limit" stricter:"less"`
	On     *bool            `yaml:"on" stricter:"more" default:"true"`
	Widths []int            `yaml:"widths" stricter:"more"`
	Caps   map[string]uint  `yaml:"caps" stricter:"more"`
	Parts  map[string]*part `yaml:"parts" stricter:"more"`
	Agent  []string         `yaml:"agent" standing:"only"`
	Inline part             `yaml:",inline"`
}

type part struct {
	Mode string `yaml:"mode" stricter:"never,sometimes,always" default:"sometimes"`
}

func decodeSample(t rapid.TB, text string) reflect.Value {
	value := defaultOf(reflect.TypeFor[sample]())
	if err := (decoder{lines: map[string]int{}}).decodeText(text, value); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return value
}

func TestEveryKindOfFieldIsCompared(t *testing.T) {
	var found []string
	before := decodeSample(t, "limit: 2\nwidths: [1]\ncaps: {a: 2, b: 1}\nparts: {p: {}}\nagent: [a]")
	after := decodeSample(t, "floor: 0.4\non: false\ncaps: {a: 1, c: 1}\nparts: {p: {mode: never}}\nagent: [b]\nmode: never")
	reconciler{accept: refusing(&found)}.merge(before, after)
	equal(t, found, []string{
		"floor: 0.5 > 0.4", "limit: 2 > ", "on: true > false", "widths: 1 > ", "caps.a: 2 > 1", "caps.b: 1 > ",
		"parts.p.mode: sometimes > never", "agent: [a] > [b]", "mode: sometimes > never",
	})
	accepted := reconciler{accept: func(Weakening) bool { return true }}.merge(before, after).Interface().(sample)
	want := after.Interface().(sample)
	want.Agent = []string{"a"}
	equal(t, accepted, want)
}

func TestTheMergeIsAsStrictAsBothSides(t *testing.T) {
	draw := func(t *rapid.T) reflect.Value {
		var lines []string
		for _, choices := range [][]string{
			{"floor: 0", "floor: 0.9"}, {"limit: 0", "limit: 7"}, {"on: false"}, {"widths: [1, 2]", "widths: [3, 2]"},
			{"caps: {a: 1}", "caps: {a: 2, b: 1}"}, {"parts: {p: {mode: always}}", "parts: {p: {}, q: {}}"}, {"mode: never", "mode: always"},
		} {
			lines = append(lines, rapid.SampledFrom(append(choices, "")).Draw(t, "line"))
		}
		return decodeSample(t, strings.Join(lines, "\n"))
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after := draw(t), draw(t)
		merged := reconciler{accept: func(Weakening) bool { return false }}.merge(before, after)
		var found []string
		reconciler{accept: refusing(&found)}.merge(before, merged)
		reconciler{accept: refusing(&found)}.merge(after, merged)
		if len(found) > 0 {
			t.Fatalf("the merge %s is looser: %q", show(merged), found)
		}
	})
}

// A slip in a tag would quietly make a setting stricter or looser than meant.
func TestEveryTagIsWellFormed(t *testing.T) {
	var check func(reflect.Type)
	check = func(owner reflect.Type) {
		switch owner.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			check(owner.Elem())
		case reflect.Struct:
			defaultOf(owner)
			for _, f := range fieldsOf(owner) {
				if !slices.Contains([]direction{"", stricterMore, stricterLess, stricterWider, stricterFree}, f.stricter) && f.stricter.choices() == nil {
					t.Errorf("%s.%s has stricter:%q", owner, f.name, f.stricter)
				}
				check(owner.FieldByIndex(f.index).Type)
			}
		}
	}
	check(reflect.TypeFor[Settings]())
}

func TestWhatCriteriaCallFor(t *testing.T) {
	for text, want := range map[string][2]bool{
		"All five Security Headers are sent":   {true, false},
		"HSTS lasts a year":                    {true, false},
		"No horizontal overflow":               {false, true},
		"The cart fits at 375px":               {false, true},
		"Nothing overflows on a phone":         {false, true},
		"The CSV has headers":                  {},
		"No integer overflow; the CSP is sat":  {},
		"The API stays responsive under load.": {},
	} {
		e := Effective{Claims: true, Criteria: []Criterion{{Text: text}}}
		equal(t, [2]bool{e.CallsForHeaders(), e.CallsForViewports()}, want)
		e.Claims = false
		equal(t, e.CallsForHeaders() || e.CallsForViewports(), false)
	}
}
