package headers

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const minimumMaxAge = 15552000

const token = "[!#$%&'*+.^_`|~0-9a-z-]+"

var (
	hstsDirective = regexp.MustCompile(`^(` + token + `)(?:[ \t]*=[ \t]*(` + token + `|"(?:[^"\\]|\\.)*"))?$`)
	digits        = regexp.MustCompile(`^[0-9]+$`)
)

type hsts struct {
	maxAge     uint64
	subdomains bool
}

// parseHSTS reads one header line. An error means that browsers ignore it.
func parseHSTS(line string) (hsts, error) {
	values := map[string]string{}
	for _, directive := range splitOutsideQuotes(lowerASCII(line), ';') {
		if directive == "" {
			continue
		}
		parts := hstsDirective.FindStringSubmatch(directive)
		if parts == nil {
			return hsts{}, fmt.Errorf("%q is not one directive (directives are separated by semicolons)", directive)
		}
		if _, repeated := values[parts[1]]; repeated {
			return hsts{}, fmt.Errorf("%s appears twice", parts[1])
		}
		values[parts[1]] = parts[2]
	}
	flag, subdomains := values["includesubdomains"]
	if flag != "" {
		return hsts{}, errors.New("includeSubDomains takes no value")
	}
	age := strings.Trim(values["max-age"], `"`)
	if !digits.MatchString(age) {
		return hsts{}, errors.New("it has no max-age in whole seconds")
	}
	// Too many digits give the largest value, as they do in a browser.
	maxAge, _ := strconv.ParseUint(age, 10, 64)
	return hsts{maxAge: maxAge, subdomains: subdomains}, nil
}
