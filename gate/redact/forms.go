package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

// pieces lists the short runs of a key that ordinary text would not have.
func pieces(key string) (all []string) {
	const length, longestKey = 8, 8 << 10
	for at := 0; at+length <= min(len(key), longestKey); at++ {
		if piece := key[at : at+length]; looksRandom(piece) {
			all = append(all, piece)
		}
	}
	return all
}

// looksRandom reports whether a text goes to and fro between digits, capitals
// and small letters, as words and numbers do not.
func looksRandom(text string) bool {
	const leastTurns = 2
	turns, last := 0, 0
	for _, r := range text {
		class := slices.IndexFunc([]func(rune) bool{unicode.IsLower, unicode.IsUpper, unicode.IsDigit}, func(is func(rune) bool) bool { return is(r) }) + 1
		switch {
		case unicode.IsSpace(r):
			return false
		case class == 0:
		case last != 0 && class != last:
			turns, last = turns+1, class
		default:
			last = class
		}
	}
	return turns >= leastTurns
}
