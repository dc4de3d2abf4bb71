package contract

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// SignIn is what a signed-in visitor sends with each request. Values may refer
// to environment variables as $NAME or ${NAME}.
type SignIn struct {
	// Headers maps request header names to values.
	Headers map[string]string `yaml:"headers" stricter:"more"`
	// Cookies maps cookie names to values.
	Cookies map[string]string `yaml:"cookies" stricter:"more"`
	// Page is the path of the login page, where its name does not give it away.
	Page string `yaml:"page" stricter:"more"`
}

func (s SignIn) validate() error {
	for _, values := range []map[string]string{s.Headers, s.Cookies} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if !httpguts.ValidHeaderFieldName(name) {
				return fmt.Errorf("web.sign_in has %q, which cannot name a header or a cookie", name)
			}
		}
	}
	return nil
}

// Secrets lists the values that web.sign_in and web.users take from the
// environment. They must be masked in all output.
func (w Web) Secrets(getenv func(string) string) []string {
	var secrets []string
	for _, templates := range append(slices.Collect(maps.Values(w.Users)), w.SignIn.Headers, w.SignIn.Cookies) {
		for _, template := range templates {
			os.Expand(template, func(name string) string {
				if words := strings.Fields(getenv(name)); len(words) > 0 {
					// An app may log a token without its "Bearer".
					secrets = append(secrets, strings.TrimSpace(getenv(name)), words[len(words)-1])
				}
				return ""
			})
		}
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}
