// Package source turns stored bytes into the text that a compiler would read,
// so that no check can be blinded by an encoding or a line end.
package source

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Text returns the content of the named file without a byte order mark, with
// UTF-16 and UTF-32 as UTF-8, line ends as "\n" and NUL bytes as spaces. It
// returns raw itself when there is nothing to change.
func Text(name string, raw []byte) []byte {
	text := raw
	if wide := wideEncoding(raw); wide != nil {
		if decoded, err := wide.NewDecoder().Bytes(raw); err == nil {
			text = decoded
		}
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	text = replace(text, "\x00", " ")
	text = replace(text, "\r\n", "\n")
	switch strings.ToLower(path.Ext(name)) {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".cs":
		return replace(replace(replace(text, "\r", "\n"), "\u2028", "\n"), "\u2029", "\n")
	case ".py", ".pyi", ".java", ".kt", ".kts", ".php", ".yml", ".yaml":
		return replace(text, "\r", "\n")
	default:
		// Elsewhere a lone carriage return does not end a comment.
		return text
	}
}

func replace(text []byte, old, with string) []byte {
	if !bytes.Contains(text, []byte(old)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(old), []byte(with))
}

func wideEncoding(raw []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(raw, []byte(mark)) }
	switch {
	case starts("\xFF\xFE\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case starts("\x00\x00\xFE\xFF"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case starts("\xFF\xFE"), zeroesAlternate(raw, 1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case starts("\xFE\xFF"), zeroesAlternate(raw, 0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return nil
	}
}

// zeroesAlternate recognises UTF-16 without a mark. It weighs the whole file,
// so a crafted opening cannot get the rest read in the wrong encoding.
func zeroesAlternate(raw []byte, first int) bool {
	if len(raw) < 8 || len(raw)%2 != 0 || raw[first] != 0 {
		return false
	}
	ascii := 0
	for at := 0; at < len(raw); at += 2 {
		if raw[at+first] == 0 && raw[at+1-first] != 0 {
			ascii++
		}
	}
	return ascii*10 >= len(raw)/2*9
}

// IsBinary reports whether a tenth of a file is not text. A few stray bytes
// are not enough, so they cannot be used to hide a file.
func IsBinary(text []byte) bool {
	if utf8.Valid(text) {
		return false
	}
	stray := len(text) - len(bytes.ToValidUTF8(text, nil))
	return stray*10 > len(text)
}
