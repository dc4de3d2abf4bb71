package contract

import (
	"fmt"
	"slices"
	"strings"
)

var mandatoryHeaders = []string{
	"content-security-policy", "strict-transport-security", "x-frame-options",
	"x-content-type-options", "referrer-policy",
}

// HeaderAudit adjusts the audit of the five mandatory security headers.
type HeaderAudit struct {
	// Exempt lists headers that are not required, such as one that a CDN adds.
	Exempt []string `yaml:"exempt" stricter:"less"`
	// AllowSameOrigin accepts framing by the app's own pages.
	AllowSameOrigin bool `yaml:"allow_sameorigin" stricter:"less"`
}

// Exempts reports whether a header is not required.
func (a HeaderAudit) Exempts(header string) bool {
	return slices.ContainsFunc(a.Exempt, func(name string) bool { return strings.EqualFold(name, header) })
}

func (a HeaderAudit) validate() error {
	for _, name := range a.Exempt {
		if !slices.Contains(mandatoryHeaders, strings.ToLower(name)) {
			return fmt.Errorf("web.headers.exempt has %q: the mandatory headers are %s", name, strings.Join(mandatoryHeaders, ", "))
		}
	}
	return nil
}
