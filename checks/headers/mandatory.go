package headers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// requirement is one mandatory header.
type requirement struct {
	name string
	// value is a good one, for the remedy.
	value string
	judge func(site.Page, contract.HeaderAudit) reading
}

// reading is what a browser makes of a mandatory header. Its text holds nothing
// that varies from page to page, such as a nonce.
type reading struct {
	// fault completes a sentence that begins with the header's name. It is
	// empty if the header does its job.
	fault string
	// cure replaces the usual remedy.
	cure string
	// note says what let an unusual value pass.
	note string
}

const absent = "is missing"

var requirements = []requirement{
	{"Content-Security-Policy", "default-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'", judgeCSP},
	{"Strict-Transport-Security", "max-age=31536000; includeSubDomains", judgeHSTS},
	{"X-Frame-Options", "DENY", judgeFraming},
	{"X-Content-Type-Options", "nosniff", judgeSniffing},
	{"Referrer-Policy", "strict-origin-when-cross-origin", judgeReferrer},
}

func judgeCSP(page site.Page, _ contract.HeaderAudit) reading {
	enforced := enforcedPolicies(page.Header)
	if len(page.Header.Values("Content-Security-Policy")) == 0 {
		if page.Header.Get("Content-Security-Policy-Report-Only") != "" {
			return reading{fault: absent + ", and Content-Security-Policy-Report-Only blocks nothing"}
		}
		return reading{fault: absent}
	}
	var allowed []string
	for _, weakness := range scriptWeaknesses {
		through, open := enforced.allow(weakness)
		switch {
		case !open:
		case through == "" && !enforced.have(scriptElements...):
			return reading{fault: "has no valid script-src or default-src, so any script runs"}
		case through == "":
			allowed = append(allowed, weakness.description+" (there is no script-src or default-src)")
		case !slices.ContainsFunc(allowed, func(said string) bool { return strings.Contains(said, through) }):
			allowed = append(allowed, weakness.description+" ("+through+")")
		}
	}
	if len(allowed) == 0 {
		return reading{}
	}
	return reading{
		fault: "allows " + strings.Join(allowed, " and "),
		cure: "Name the hosts that serve your scripts, and give each inline script a nonce or a hash. For example: " +
			"`Content-Security-Policy: default-src 'self'; script-src 'self' 'nonce-RANDOM'`",
	}
}

func judgeHSTS(page site.Page, _ contract.HeaderAudit) reading {
	if strings.HasPrefix(page.URL, "http:") && !site.IsLoopback(page.URL) {
		return reading{
			fault: "has no effect, because the page is served over plain HTTP",
			cure: "Serve the page over HTTPS with `Strict-Transport-Security: max-age=31536000; includeSubDomains`, " +
				"or reach a test server through 127.0.0.1.",
		}
	}
	lines := page.Header.Values("Strict-Transport-Security")
	if len(lines) == 0 {
		return reading{fault: absent}
	}
	onlyFirst := ""
	if len(lines) > 1 {
		onlyFirst = "; only the first of its lines counts"
	}
	parsed, err := parseHSTS(lines[0])
	switch {
	case err != nil:
		return reading{fault: fmt.Sprintf("is ignored by browsers: %v%s", err, onlyFirst)}
	case parsed.maxAge < minimumMaxAge:
		return reading{fault: fmt.Sprintf("has max-age=%d, below the minimum of %d (180 days)%s", parsed.maxAge, minimumMaxAge, onlyFirst)}
	}
	return reading{}
}

func judgeFraming(page site.Page, audit contract.HeaderAudit) reading {
	if enforced := enforcedPolicies(page.Header); enforced.have("frame-ancestors") {
		const cure = "Put `frame-ancestors 'none'` in the Content-Security-Policy"
		switch {
		case enforced.confineFraming():
			return reading{note: "frame-ancestors 'none' forbids all framing"}
		case enforced.confineFraming("'self'"):
			return sameOriginFraming(audit, "is overridden by frame-ancestors 'self', which lets the app's own pages frame this one", cure)
		}
		return reading{fault: "is overridden by a frame-ancestors that lets other sites frame the page", cure: cure + "."}
	}
	values := slices.Compact(slices.Sorted(slices.Values(listItems(page.Header, "X-Frame-Options"))))
	known := slices.ContainsFunc(values, func(v string) bool { return v == "deny" || v == "sameorigin" || v == "allowall" })
	switch {
	case len(values) == 0:
		return reading{fault: absent + ", and there is no frame-ancestors in its place"}
	case len(values) > 1 && known:
		return reading{note: "conflicting values make browsers forbid all framing"}
	case values[0] == "deny":
		return reading{}
	case values[0] == "sameorigin":
		return sameOriginFraming(audit, "is SAMEORIGIN, which lets the app's own pages frame this one", "Send `X-Frame-Options: DENY`")
	}
	return reading{fault: fmt.Sprintf("is %q, which protects nothing in a browser", sent(page.Header, "X-Frame-Options"))}
}

func sameOriginFraming(audit contract.HeaderAudit, fault, cure string) reading {
	if audit.AllowSameOrigin {
		return reading{note: "same-origin framing is allowed by web.headers.allow_sameorigin"}
	}
	return reading{fault: fault, cure: cure + ". If the app frames its own pages, set `web.headers.allow_sameorigin: true` in the contract."}
}

func judgeSniffing(page site.Page, _ contract.HeaderAudit) reading {
	items := listItems(page.Header, "X-Content-Type-Options")
	switch {
	case len(items) == 0:
		return reading{fault: absent}
	case items[0] != "nosniff":
		return reading{fault: fmt.Sprintf("begins with %q, and only nosniff has any effect", items[0])}
	}
	return reading{}
}

// referrerLeaks says what each recognised policy gives away, if anything.
var referrerLeaks = map[string]string{
	"no-referrer":                     "",
	"same-origin":                     "",
	"strict-origin":                   "",
	"strict-origin-when-cross-origin": "",
	"origin":                          "the origin to plain-HTTP sites",
	"origin-when-cross-origin":        "the origin to plain-HTTP sites",
	"no-referrer-when-downgrade":      "the full URL to other sites",
	"unsafe-url":                      "the full URL to other sites",
}

func judgeReferrer(page site.Page, _ contract.HeaderAudit) reading {
	items := listItems(page.Header, "Referrer-Policy")
	if len(items) == 0 {
		return reading{fault: absent}
	}
	for _, item := range slices.Backward(items) {
		if leak, recognised := referrerLeaks[item]; recognised {
			if leak == "" {
				return reading{}
			}
			return reading{fault: fmt.Sprintf("is %s, which sends %s", item, leak)}
		}
	}
	return reading{fault: fmt.Sprintf("is %q, which browsers do not recognise", sent(page.Header, "Referrer-Policy"))}
}
