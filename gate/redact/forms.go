package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// forms lists the ways in which a program is likely to print a secret.
func forms(secret string) []string {
	secret = strings.TrimSpace(secret)
	if len(secret) < minLength {
		return nil
	}
	inJSON, _ := json.Marshal(secret) // A string always marshals.
	quoted := strconv.Quote(secret)
	inHex := hex.EncodeToString([]byte(secret))
	all := []string{
		secret, string(inJSON[1 : len(inJSON)-1]), quoted[1 : len(quoted)-1], inHex, strings.ToUpper(inHex),
		url.QueryEscape(secret), url.PathEscape(secret), strings.ReplaceAll(url.QueryEscape(secret), "+", "%20"),
	}
	all = append(all, base64Forms(secret, base64.RawStdEncoding)...)
	all = append(all, base64Forms(secret, base64.RawURLEncoding)...)
	for line := range strings.Lines(secret) {
		all = append(all, strings.TrimSpace(line))
	}
	return slices.DeleteFunc(all, func(form string) bool { return len(form) < minLength })
}

// base64Forms covers a secret inside longer encoded text, such as "user:secret".
// It can start at three alignments; each form keeps only the characters that
// do not depend on the neighbouring bytes.
func base64Forms(secret string, encoding *base64.Encoding) []string {
	all := []string{encoding.EncodeToString([]byte(secret))}
	for before := range 3 {
		encoded := encoding.EncodeToString(append(make([]byte, before), secret...))
		all = append(all, encoded[(before*8+5)/6:(before+len(secret))*8/6])
	}
	return all
}
