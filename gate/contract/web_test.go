package contract

import (
	"slices"
	"strings"
	"testing"
)

func TestWebSettingsThatAreRefused(t *testing.T) {
	for want, settings := range map[string]interface{ validate() error }{
		"keep one":           Web{Start: "serve", Static: "dist"},
		"web.static":         Web{Static: "../dist"},
		"web.openapi":        Web{OpenAPI: "https://api.example/openapi.json"},
		"web.max_pages":      Web{MaxPages: mostPages + 1},
		"not an http":        Web{URL: "localhost:3000"},
		"user name":          Web{URL: "http://ann@localhost:3000"},
		"web.paths":          Web{Paths: []string{"//other.example/"}},
		"web.sitemap":        Web{Sitemap: "https://other.example/sitemap.xml"},
		"web.sign_in":        SignIn{Headers: map[string]string{"Two words": "x"}},
		"web.headers.exempt": HeaderAudit{Exempt: []string{"hsts"}},
		"trials.threshold":   Trials{Threshold: 90, MaxProbes: 1},
		"trials.max_probes":  Trials{Threshold: 1},
	} {
		if err := settings.validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v; want %q", settings, err, want)
		}
	}
	if err := (Web{Static: ".", OpenAPI: "/openapi.json", Paths: []string{"pricing?a=1"}}).validate(); err != nil {
		t.Error(err)
	}
}

func TestWebSecretsAreTheVariablesValues(t *testing.T) {
	web := Web{
		SignIn: SignIn{Cookies: map[string]string{"visit": "${VISIT}", "theme": "dark"}},
		Users:  map[string]map[string]string{"ann": {"Authorization": "$ANN", "X-Unset": "$UNSET"}},
	}
	got := web.Secrets(func(name string) string { return map[string]string{"VISIT": "one", "ANN": "Bearer two\n"}[name] })
	if want := []string{"Bearer two", "one", "two"}; !slices.Equal(got, want) {
		t.Errorf("secrets = %q, want %q", got, want)
	}
}
