package redact

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	secretName = regexp.MustCompile(`(?i)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY)S?($|[_-])|[_-](KEY|PASS|PWD|PAT|AUTH|DSN)$|(API|ACCESS|PRIVATE|SIGNING)[_-]KEY|WEBHOOK`)
	// aboutSecret matches the names of variables that only point at a secret.
	aboutSecret = regexp.MustCompile(`(?i)[_-](FILE|PATH|DIR|NAME|SOURCE|HELPER|TYPE|TTL)$`)
	// plainWord matches throwaway values such as "postgres" and "password",
	// which also occur all over honest output.
	plainWord = regexp.MustCompile(`^([a-z]{1,12}|[0-9]{1,9})$`)
)

// FromEnvironment lists the values in environ ("NAME=value") that look like
// secrets: those with a telling name, and the passwords in URLs.
func FromEnvironment(environ []string) []string {
	var secrets []string
	add := func(value string) {
		if len(value) >= 8 && !plainWord.MatchString(value) {
			secrets = append(secrets, value)
		}
	}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		if secretName.MatchString(name) && !aboutSecret.MatchString(name) && name != "GOOGLE_APPLICATION_CREDENTIALS" {
			add(value)
		}
		if address, err := url.Parse(value); err == nil {
			password, _ := address.User.Password()
			add(password)
		}
	}
	return secrets
}
