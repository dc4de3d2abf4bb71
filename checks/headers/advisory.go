package headers

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// recommendation is a header of the OWASP list that a document should carry.
type recommendation struct {
	rule gate.Rule
	name string
	// good matches the values that protect, in lower case.
	good *regexp.Regexp
}

var recommendations = []recommendation{
	{ruleOpenerPolicy, "Cross-Origin-Opener-Policy", regexp.MustCompile(`^(same-origin|same-origin-allow-popups|noopener-allow-popups)(;|$)`)},
	{ruleEmbedderPolicy, "Cross-Origin-Embedder-Policy", regexp.MustCompile(`^(require-corp|credentialless)(;|$)`)},
	{ruleResourcePolicy, "Cross-Origin-Resource-Policy", regexp.MustCompile(`^same-(origin|site)$`)},
	{rulePermissionsPolicy, "Permissions-Policy", regexp.MustCompile(`^[a-z0-9-]+=(\([^)]*\)|self|\*|"[^"]*")(;[a-z-]+=[^,;( ]+)*(, *[a-z0-9-]+=.*)?$`)},
	{ruleCrossDomainPolicies, "X-Permitted-Cross-Domain-Policies", regexp.MustCompile(`^none$`)},
	{ruleDNSPrefetch, "X-DNS-Prefetch-Control", regexp.MustCompile(`^off$`)},
}

var (
	disclosing = []string{"X-Powered-By", "X-AspNet-Version", "X-AspNetMvc-Version", "X-Generator", "X-Php-Version", "X-Debug-Token-Link"}
	obsolete   = []string{"Expect-CT", "Feature-Policy", "Public-Key-Pins"}
	version    = regexp.MustCompile(`/\d|\d\.\d`)
	// A page's script must read these cookies to send them back in a header.
	scriptCookie = regexp.MustCompile(`(?i)csrf|xsrf`)
)

// advise lists what a page could do better, beyond the mandatory headers.
func advise(seen observation) []gate.Finding {
	page := seen.page
	findings := slices.Concat(adviseOnCSP(page.Header), adviseOnCookies(page), adviseOnRemovals(page.Header))
	if page.IsHTML() {
		for _, wanted := range recommendations {
			if value := sent(page.Header, wanted.name); value == "" {
				findings = append(findings, about(wanted.rule, wanted.name, absent))
			} else if !wanted.good.MatchString(lowerASCII(value)) {
				findings = append(findings, about(wanted.rule, wanted.name, fmt.Sprintf("is %q, which protects nothing", value)))
			}
		}
	}
	if parsed, err := parseHSTS(page.Header.Get("Strict-Transport-Security")); err == nil && !parsed.subdomains {
		findings = append(findings, about(ruleHSTSSubdomains, "Strict-Transport-Security", "leaves subdomains out"))
	}
	caching := listItems(page.Header, "Cache-Control")
	if seen.signedIn && !slices.Contains(caching, "no-store") && !slices.Contains(caching, "private") {
		findings = append(findings, about(ruleCacheControl, "Cache-Control", "lets a shared cache keep a signed-in page"))
	}
	if site.IsLogout(seen.requested) && page.URL == seen.requested && page.Header.Get("Clear-Site-Data") == "" {
		findings = append(findings, about(ruleClearSiteData, "Clear-Site-Data", "is missing from the logout page"))
	}
	if seen.trustedOrigin != "" {
		findings = append(findings, about(ruleCORS, "Access-Control-Allow-Origin",
			fmt.Sprintf("repeats the request's origin (%s) with credentials allowed, so any site can read a visitor's page", seen.trustedOrigin)))
	}
	return findings
}

// about makes a finding whose message begins with a header's name.
func about(rule gate.Rule, header, predicate string) gate.Finding {
	finding := rule.Finding(header + " " + predicate)
	finding.Header = strings.ToLower(header)
	return finding
}

func adviseOnCSP(header http.Header) []gate.Finding {
	const name = "Content-Security-Policy"
	enforced := enforcedPolicies(header)
	if !enforced.have(scriptElements...) {
		return nil
	}
	var findings []gate.Finding
	if through, allowed := enforced.allow(eval); allowed && through != "" {
		findings = append(findings, about(ruleUnsafeEval, name, "lets scripts run strings as code ("+through+")"))
	}
	var lacking, additions []string
	if !enforced.have("object-src", "default-src") {
		lacking, additions = append(lacking, "object-src"), append(additions, "object-src 'none'")
	}
	if !enforced.have("base-uri") {
		lacking, additions = append(lacking, "base-uri"), append(additions, "base-uri 'none'")
	}
	if len(lacking) > 0 {
		finding := about(ruleCSPIncomplete, name, "has no "+strings.Join(lacking, " or "))
		finding.Remedy = "Add `" + strings.Join(additions, "; ") + "` to the policy."
		findings = append(findings, finding)
	}
	return findings
}

// adviseOnCookies names cookies and never shows their values.
func adviseOnCookies(page site.Page) []gate.Finding {
	var findings []gate.Finding
	for _, line := range page.SetCookies {
		cookie, err := parseCookieAttributes(line)
		if err != nil || cookie.MaxAge < 0 || cookie.MaxAge == 0 && !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now()) {
			continue
		}
		var lacking []string
		if !cookie.Secure {
			lacking = append(lacking, "Secure")
		}
		if !cookie.HttpOnly && !scriptCookie.MatchString(cookie.Name) {
			lacking = append(lacking, "HttpOnly")
		}
		if cookie.SameSite == 0 || cookie.SameSite == http.SameSiteDefaultMode {
			lacking = append(lacking, "SameSite=Lax")
		}
		if len(lacking) > 0 {
			finding := about(ruleCookieFlags, "Set-Cookie", fmt.Sprintf("sets %s without %s", cookie.Name, strings.Join(lacking, ", ")))
			finding.Subject = cookie.Name
			finding.Remedy = fmt.Sprintf("Add the attributes: `Set-Cookie: %s=…; %s`", cookie.Name, strings.Join(lacking, "; "))
			findings = append(findings, finding)
		}
	}
	return findings
}

// parseCookieAttributes drops the value first: Go refuses some that browsers
// accept, such as JSON.
func parseCookieAttributes(line string) (*http.Cookie, error) {
	pair, attributes, _ := strings.Cut(line, ";")
	name, _, named := strings.Cut(pair, "=")
	if !named {
		name = "(unnamed)"
	}
	cookie, err := http.ParseSetCookie("name=;" + attributes)
	if err != nil {
		return nil, err
	}
	cookie.Name = trimSpace(name)
	return cookie, nil
}

func adviseOnRemovals(header http.Header) []gate.Finding {
	var findings []gate.Finding
	remove := func(rule gate.Rule, name, predicate string) {
		finding := about(rule, name, predicate)
		finding.Remedy = "Remove the line `" + name + ": " + sent(header, name) + "`."
		findings = append(findings, finding)
	}
	for _, name := range disclosing {
		if header.Get(name) != "" {
			remove(ruleDisclosure, name, "tells visitors what software runs the app")
		}
	}
	if version.MatchString(header.Get("Server")) {
		remove(ruleDisclosure, "Server", "tells visitors the server's version")
	}
	for _, name := range obsolete {
		if header.Get(name) != "" {
			remove(ruleObsolete, name, "is obsolete")
		}
	}
	if strings.HasPrefix(header.Get("X-XSS-Protection"), "1") {
		finding := about(ruleObsolete, "X-XSS-Protection", "turns on a filter that can itself be abused")
		finding.Remedy = "Remove it, or send `X-XSS-Protection: 0`."
		findings = append(findings, finding)
	}
	return findings
}
