package headers

import (
	"net/http"
	"strings"
)

// listItems reads a header as Fetch does: its lines joined, then split on
// commas. The items are in lower case.
func listItems(header http.Header, name string) []string {
	lines := header.Values(name)
	if len(lines) == 0 {
		return nil
	}
	return splitOutsideQuotes(lowerASCII(strings.Join(lines, ",")), ',')
}

// splitOutsideQuotes splits text into trimmed items, keeping empty ones.
func splitOutsideQuotes(text string, separator byte) []string {
	var items []string
	start, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch {
		case quoted && text[i] == '\\':
			i++
		case text[i] == '"':
			quoted = !quoted
		case !quoted && text[i] == separator:
			items = append(items, trimSpace(text[start:i]))
			start = i + 1
		}
	}
	return append(items, trimSpace(text[start:]))
}

// trimSpace trims only what HTTP calls white space. A no-break space pasted
// from a web page spoils a value in the browser, so it must do so here.
func trimSpace(text string) string {
	return strings.Trim(text, " \t")
}

func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

// sent is a header's value for display, with repeated lines joined.
func sent(header http.Header, name string) string {
	return strings.Join(header.Values(name), ", ")
}
