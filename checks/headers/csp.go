package headers

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	nonceOrHash = regexp.MustCompile(`^'(nonce|sha256|sha384|sha512)-[a-z0-9+/_-]+={0,2}'$`)
	// anyHost matches the sources that anyone can serve a script from: a web
	// scheme, a bare wildcard, or a wildcard over a top-level domain.
	anyHost = regexp.MustCompile(`^(https?:|(https?://)?\*(\.[a-z]{2,3})?(:(\d+|\*))?(/.*)?)$`)
)

// sources is a directive's value, in lower case.
type sources []string

// policy maps directive names to their values.
type policy map[string]sources

// policies are enforced together: a script must satisfy them all.
type policies []policy

func enforcedPolicies(header http.Header) policies {
	var all policies
	for _, line := range header.Values("Content-Security-Policy") {
		for text := range strings.SplitSeq(line, ",") {
			if parsed := parsePolicy(text); len(parsed) > 0 {
				all = append(all, parsed)
			}
		}
	}
	return all
}

func parsePolicy(text string) policy {
	parsed := policy{}
	for directive := range strings.SplitSeq(text, ";") {
		// Browsers drop a directive that holds, say, a curly quote.
		if strings.ContainsFunc(directive, func(r rune) bool { return r > unicode.MaxASCII }) {
			continue
		}
		words := strings.Fields(lowerASCII(directive))
		if len(words) == 0 {
			continue
		}
		if _, repeated := parsed[words[0]]; !repeated {
			parsed[words[0]] = words[1:]
		}
	}
	return parsed
}

// capability is something that a policy should deny.
type capability struct {
	// description completes "the policy allows".
	description string
	// directives govern it: the first one present decides.
	directives []string
	// grantedBy returns the source in a list that grants it, or "".
	grantedBy func(sources) string
}

var (
	scriptElements = []string{"script-src-elem", "script-src", "default-src"}

	scriptWeaknesses = []capability{
		{"any inline script", scriptElements, sources.inline},
		{"scripts from any host", scriptElements, func(s sources) string { return s.location(anyHost.MatchString) }},
		{"scripts from data: URLs", scriptElements, func(s sources) string {
			return s.location(func(source string) bool { return source == "data:" })
		}},
		{"inline event handlers", []string{"script-src-attr", "script-src", "default-src"}, sources.inline},
	}
	eval = capability{"eval", []string{"script-src", "default-src"}, func(s sources) string { return s.find("'unsafe-eval'") }}
)

func (s sources) find(source string) string {
	if slices.Contains(s, source) {
		return source
	}
	return ""
}

func (s sources) inline() string {
	if slices.Contains(s, "'strict-dynamic'") || slices.ContainsFunc(s, nonceOrHash.MatchString) {
		return ""
	}
	return s.find("'unsafe-inline'")
}

func (s sources) location(matches func(string) bool) string {
	at := slices.IndexFunc(s, matches)
	if at < 0 || slices.Contains(s, "'strict-dynamic'") {
		return ""
	}
	return s[at]
}

// allow reports whether every policy lets a capability through, and by which
// directive and source. That is "" if no policy speaks of it at all.
func (all policies) allow(c capability) (through string, allowed bool) {
	for _, p := range all {
		if flags, sandboxed := p["sandbox"]; sandboxed && !slices.Contains(flags, "allow-scripts") {
			return "", false
		}
		at := slices.IndexFunc(c.directives, p.has)
		if at < 0 {
			continue
		}
		source := c.grantedBy(p[c.directives[at]])
		if source == "" {
			return "", false
		}
		through = c.directives[at] + " " + source
	}
	return through, true
}

func (p policy) has(directive string) bool {
	_, present := p[directive]
	return present
}

// have reports whether any policy has any of the directives.
func (all policies) have(directives ...string) bool {
	return slices.ContainsFunc(all, func(p policy) bool { return slices.ContainsFunc(directives, p.has) })
}

// confineFraming reports whether some frame-ancestors admits no source but
// those given.
func (all policies) confineFraming(admitted ...string) bool {
	return slices.ContainsFunc(all, func(p policy) bool {
		return p.has("frame-ancestors") && !slices.ContainsFunc(p["frame-ancestors"], func(source string) bool {
			return source != "'none'" && !slices.Contains(admitted, source)
		})
	})
}
