package headers

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const (
	csp      = "Content-Security-Policy"
	sts      = "Strict-Transport-Security"
	framing  = "X-Frame-Options"
	sniffing = "X-Content-Type-Options"
	referrer = "Referrer-Policy"
)

func judgeHeader(header http.Header, audit contract.HeaderAudit) gate.Result {
	const address = "https://app.example/"
	return judge([]observation{{requested: address, page: site.Page{URL: address, Header: header}}}, audit)
}

func blocked(result gate.Result) []string {
	var names []string
	for _, finding := range result.Findings {
		if finding.Blocking {
			names = append(names, finding.Header)
		}
	}
	return names
}

// The responses in testdata are model-labelled.
func TestLabelledResponses(t *testing.T) {
	var cases []struct {
		Name    string
		Headers [][2]string
		Fail    []string
	}
	text, err := os.ReadFile("testdata/responses.json")
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range cases {
		header := http.Header{}
		for _, line := range c.Headers {
			header.Add(line[0], line[1])
		}
		if diff := cmp.Diff(c.Fail, blocked(judgeHeader(header, contract.HeaderAudit{})), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", c.Name, diff)
		}
	}
}

func TestValuesAsABrowserReadsThem(t *testing.T) {
	for _, c := range []struct {
		name       string
		good, weak []string
	}{
		{csp, []string{
			"script-src", "sandbox", "script-src 'strict-dynamic' 'unsafe-inline' *", "default-src 'self' wss: blob:",
			"script-src 'unsafe-inline' 'sha256-YWJj'", "script-src 'unsafe-inline', script-src 'self'", "script-src *, script-src data:",
			"script-src *; script-src-elem 'self'", "default-src\t'self' *.example.com", "script-src unsafe-inline",
			"script-src-elem 'self'; script-src-attr 'none'", "script-src 'self' 'unsafe-hashes' 'sha256-YWJj'",
		}, []string{
			"sandbox allow-scripts", "script-src https://*", "script-src *:443", "script-src http://*:*/js/", "script-src *.com",
			"script-src 'none' *", "script-src 'unsafe-inline' 'nonce-'", "script-src 'unsafe-inline' 'nonce-{{n}}'",
			"script-src 'unsafe-inline' 'sha1-YWJj'", "script-src 'nonce-YWJj' https:", "script-src *, script-src http:",
			"script-src-elem 'self'", "script-src 'self'; script-src-attr 'unsafe-inline'", "default-src: 'self'",
			"default-src 'nonce-YWJj'; script-src 'unsafe-inline'", "default-src ‘self’", "img-src *, frame-ancestors 'none'",
		}},
		{sts, []string{
			"max-age = 31536000", "max-age=99999999999999999999999", `note="a;b, c"; max-age=31536000`, ";; max-age=031536000;preload",
		}, []string{
			"max-age=31536000, includeSubDomains", "max-age=31536000 includeSubDomains", "max-age=+31536000", "max-age=31536000s",
			"max-age='31536000'", "max-age", "max-age=3e9", "includeSubDomains", "max-age=31536000; preload; PRELOAD",
			"max-age=31536000; includeSubDomains=true", `max-age="31536000`,
		}},
		{framing, []string{"Deny", "SAMEORIGIN, DENY", "sameorigin, allowall", "DENY, junk"}, []string{"DENY;", `"DENY"`, "ALLOWALL", "a, b", "sameorigin, SAMEORIGIN"}},
		{sniffing, []string{"nosniff,", "NOSNIFF, off"}, []string{",nosniff", `"nosniff"`, "nosniff;", "nosniff\u00a0"}},
		{referrer, []string{"Same-Origin", "unsafe-url, no-referrer", "no-referrer,"}, []string{"origin", "never", "origin-when-cross-origin", "no-referrer; x", "'no-referrer'"}},
	} {
		for _, value := range slices.Concat(c.good, c.weak) {
			got := slices.Contains(blocked(judgeHeader(http.Header{c.name: {value}}, contract.HeaderAudit{})), strings.ToLower(c.name))
			if want := slices.Contains(c.weak, value); got != want {
				t.Errorf("%s: %s: blocked = %t, want %t", c.name, value, got, want)
			}
		}
	}
}

func TestFrameAncestors(t *testing.T) {
	for _, c := range []struct {
		policy          string
		strict, relaxed bool
	}{
		{"frame-ancestors", true, true},
		{"frame-ancestors *, frame-ancestors 'NONE'", true, true},
		{"frame-ancestors 'self'", false, true},
		{"frame-ancestors 'none' 'self'", false, true},
		{"frame-ancestors 'self' https://partner.example", false, false},
		{"frame-ancestors *; frame-ancestors 'none'", false, false},
	} {
		page := site.Page{Header: http.Header{csp: {c.policy}, framing: {"DENY"}}}
		strict := judgeFraming(page, contract.HeaderAudit{}).fault == ""
		relaxed := judgeFraming(page, contract.HeaderAudit{AllowSameOrigin: true}).fault == ""
		if strict != c.strict || relaxed != c.relaxed {
			t.Errorf("%s: passes = %t, and with allow_sameorigin %t", c.policy, strict, relaxed)
		}
	}
}

func TestHSTSNeedsHTTPSAwayFromLoopback(t *testing.T) {
	for address, passes := range map[string]bool{"http://app.example/": false, "https://app.example/": true, "http://localhost:3000/": true} {
		read := judgeHSTS(site.Page{URL: address, Header: http.Header{sts: {"max-age=31536000"}}}, contract.HeaderAudit{})
		if (read.fault == "") != passes {
			t.Errorf("%s: fault = %q", address, read.fault)
		}
	}
}

func TestAnotherPolicyNeverWeakensScripts(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("; ; default-src script-src script-src-elem script-src-attr * data: 'self' 'unsafe-inline' 'nonce-YWJj' 'strict-dynamic'"))
	policy := rapid.Map(rapid.SliceOfN(word, 0, 6), func(words []string) string { return strings.Join(words, " ") })
	passes := func(lines ...string) bool {
		return judgeCSP(site.Page{Header: http.Header{csp: lines}}, contract.HeaderAudit{}).fault == ""
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b := "default-src "+policy.Draw(t, "a"), policy.Draw(t, "b")
		if passes(a) && !passes(a, b) || passes(a, b) != passes(b+","+a) {
			t.Fatalf("%q and %q disagree", a, b)
		}
	})
}

func FuzzHeaderValues(f *testing.F) {
	for _, seed := range []string{"", `max-age="1\`, "script-src 'nonce-", `",",`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		header := http.Header{csp: {value}, sts: {value}, framing: {value}, sniffing: {value}, referrer: {value}}
		if got := len(judgeHeader(header, contract.HeaderAudit{}).Headers); got != len(requirements) {
			t.Errorf("%d outcomes", got)
		}
	})
}
