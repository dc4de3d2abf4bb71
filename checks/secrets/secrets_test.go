package secrets

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git/gittest"
)

func random(seed uint64, length int) string {
	const alphabet = "BCDFGHJKLMNPQRSTVWXZbcdfghjkmnpqrstvwxz23456789"
	source := rand.New(rand.NewPCG(seed, 1))
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(text)
}

func privateKey(seed uint64) string {
	const label = "RSA PRIVATE" + " KEY-----\n"
	return "-----BEGIN " + label + random(seed, 64) + "\n" + random(seed+1, 64) + "\n-----END " + label
}

var (
	token    = "ghp_" + random(1, 36)
	password = random(2, 24)
)

func places(result gate.Result) string {
	var found []string
	for _, f := range result.Findings {
		found = append(found, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Subject))
	}
	return strings.Join(found, ", ")
}

func TestCheck(t *testing.T) {
	type files = gittest.Files
	const extend, allowAll = "[extend]\nuseDefault = true\n", "[allowlist]\npaths = ['a']\n"
	example := secretAdded.Example
	for name, c := range map[string]struct {
		base, head files
		want       string
	}{
		"the example":         {files{example.Path: example.Before}, files{example.Path: example.After}, "deploy.sh:1 github-pat"},
		"named once":          {nil, files{"a": "\n\ntoken = '" + token + "'\n"}, "a:3 github-pat"},
		"generic":             {nil, files{"a": "password = '" + password + "'\n"}, "a:1 generic-api-key"},
		"below its name":      {files{"a": "password:\n  none\n"}, files{"a": "password:\n  " + password + "\n"}, "a:2 generic-api-key"},
		"a key is replaced":   {files{"a": privateKey(3)}, files{"a": privateKey(5)}, "a:1 private-key"},
		"a key store":         {nil, files{"a.p12": "\xfe\x80\x81"}, "a.p12:1 pkcs12-file"},
		"an allow comment":    {nil, files{"a": token + " # gitleaks:allow\n"}, "a:1 github-pat"},
		"odd name and bytes":  {nil, files{"gitleaks.toml.bin": "\x00\xff " + token, ".gitattributes": "* binary\n"}, "gitleaks.toml.bin:1 github-pat"},
		"UTF-16":              {nil, files{"a": "\xFF\xFE" + strings.Join(strings.Split(token, ""), "\x00") + "\x00"}, "a:1 github-pat"},
		"the head's config":   {nil, files{"a": token, configPath: extend + allowAll}, "a:1 github-pat"},
		"placeholders":        {nil, files{"a": "password = os.environ['DB_PASSWORD']\ntoken: ${TOKEN}\n"}, ""},
		"a name for a key":    {nil, files{"a": "key := \"float32-" + "slice\"\n"}, ""},
		"an image's token":    {nil, files{"a": `<img src="https://files.example/o/a%2Fb.png?alt=media&token=` + password + `" />`}, ""},
		"a badge's token":     {nil, files{"a": "[badge]: https://cover.example/graph/badge.svg?token=" + password + "\n"}, ""},
		"a page's token":      {nil, files{"a": "https://files.example/list?token=" + password + "\n"}, "a:1 generic-api-key"},
		"an image's API key":  {nil, files{"a": "https://maps.example/1.png?api_key=" + password + "\n"}, "a:1 generic-api-key"},
		"an image's real key": {nil, files{"a": "https://files.example/1.png?token=" + token + "\n"}, "a:1 github-pat"},
		"on an edited line":   {files{"a": "a = " + token}, files{"a": "b = " + token}, ""},
		"moved":               {files{"a": token, "b": "b"}, files{"a": "a", "b": "b\n" + token}, ""},
		"ignored":             {nil, files{"fixtures/a": token}, ""},
		"the base allows it":  {files{configPath: extend + allowAll}, files{"a": token}, ""},
		"allowlist alone":     {files{configPath: allowAll}, files{"a": token, "b": token}, "b:1 github-pat"},
		"a disabled rule":     {files{configPath: extend + "disabledRules = ['github-pat']"}, files{"a": token}, ""},
		"a rule's allowlist":  {files{configPath: extend + "[[rules]]\nid = 'github-pat'\n[[rules.allowlists]]\npaths = ['a']"}, files{"a": token, "b": token}, "b:1 github-pat"},
		"the base's own rule": {
			files{configPath: "[extend]\npath = 'ci/r.toml'", "ci/r.toml": "[[rules]]\nid = 'acme'\nregex = 'acme-\\d{6}'\nentropy = 1"},
			files{"a": "acme-481516"}, "a:1 acme",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, seen := Check(t.Context(), gittest.Change(t, c.base, c.head), contract.Settings{Ignore: []string{"fixtures"}})
			if got := places(result); got != c.want || result.Status != gate.StatusPass {
				t.Errorf("got %q (%s %s), want %q", got, result.Status, result.Reason, c.want)
			}
			shown, _ := json.Marshal(result)
			if slices.ContainsFunc(seen, func(secret string) bool { return strings.Contains(string(shown), secret) }) {
				t.Errorf("the result shows a secret: %s", shown)
			}
		})
	}
}

func TestASecretThatALaterCommitRemoved(t *testing.T) {
	repo := gittest.New(t)
	base := repo.Commit(gittest.Files{"a": "a\n"})
	repo.Git("checkout", "--quiet", "-b", "side")
	repo.Commit(gittest.Files{"b": "b\n"})
	repo.Git("checkout", "--quiet", "main")
	leaked := repo.Commit(gittest.Files{":odd name": token + "\n"})
	repo.Git("merge", "--quiet", "--no-commit", "side")
	repo.Commit(gittest.Files{"b": "password = " + password + "\n"})
	repo.Commit(gittest.Files{":odd name": "gone\n", "b": "gone\n"})

	result, seen := Check(t.Context(), repo.Compare(base, "HEAD"), contract.Settings{})
	if want := ":odd name:0 github-pat, b:0 generic-api-key"; places(result) != want || !strings.Contains(result.Findings[0].Message, leaked[:12]) {
		t.Errorf("got %+v, want %s", result, want)
	}
	if !slices.Equal(seen, []string{token, password}) {
		t.Errorf("%d secrets were handed to the masker, want both", len(seen))
	}
}

func TestWhatCannotBeScannedIsNotJudged(t *testing.T) {
	for want, sides := range map[string][2]gittest.Files{
		"cannot be read": {{configPath: "[extend"}, {"a": "a"}},
		"is broken":      {{configPath: "[[rules]]\nid = 'a'\nregex = '('"}, {"a": "a"}},
		"16 MiB":         {nil, {"a": strings.Repeat("a", 17<<20)}},
	} {
		result, _ := Check(t.Context(), gittest.Change(t, sides[0], sides[1]), contract.Settings{})
		if result.Status != gate.StatusNotJudged || !strings.Contains(result.Reason, want) {
			t.Errorf("got %s (%s), want a reason with %q", result.Status, result.Reason, want)
		}
	}
}

func TestTheFinderAgreesWithGitleaks(t *testing.T) {
	text := strings.Join([]string{
		"log " + token, "api_key: " + password, privateKey(7), "AKIA" + "QX7ZK3M2WB5RT4NP", "sk_live_" + random(9, 24),
		"ey" + random(10, 20) + ".ey" + random(11, 30) + "." + random(12, 30), "npm_" + strings.ToLower(random(13, 36)),
		"curl https://example.invalid \\\n  -X POST \\\n  -H 'Authorization: Bearer " + random(14, 30) + "'", "key = some.long_name",
	}, "\n")
	reference, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, found := range reference.DetectString(text) {
		want = append(want, found.Secret)
	}
	slices.Sort(want)
	rules, err := defaultRules()
	if err != nil {
		t.Fatal(err)
	}
	leaks, err := newFinder(rules).find(t.Context(), document{text: []byte(text)})
	var got []string
	for _, found := range leaks {
		got = append(got, found.secret)
	}
	slices.Sort(got)
	if got = slices.Compact(got); err != nil || len(want) < 8 || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func FuzzParseLog(f *testing.F) {
	f.Add("c\x00\n:000000 100644 0 1 A\x00a\x00d\x00::100644 100644 100644 1 2 3 MM\x00b\x00")
	f.Fuzz(func(t *testing.T, log string) {
		for _, v := range parseLog(log) {
			if v.id == "" || !strings.Contains(log, "\x00"+v.path) {
				t.Errorf("%+v is not in the log", v)
			}
		}
	})
}

func BenchmarkFirstUse(b *testing.B) {
	doc := document{text: []byte(strings.Repeat("const key = task.get(id); expect(api.token).toBe(12);\n", 200))}
	for b.Loop() {
		rules, err := readDefaultRules()
		if _, errFind := newFinder(rules).find(b.Context(), doc); err != nil || errFind != nil {
			b.Fatal(err, errFind)
		}
	}
}
