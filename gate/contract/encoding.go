package contract

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Editors and web pages leave these behind, and none can be seen.
var invisibles = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\ufeff", "", "\u200b", "")

// decodeText returns the content as UTF-8 with Unix line ends.
func decodeText(content []byte) ([]byte, error) {
	decoded, err := encodingOf(content).NewDecoder().Bytes(content)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return nil, errorAt(0, "the file is not text; save it as UTF-8")
	}
	return []byte(invisibles.Replace(string(decoded)) + "\n"), nil
}

func encodingOf(content []byte) encoding.Encoding {
	switch {
	case len(content) < 2:
		return unicode.UTF8
	case bytes.HasPrefix(content, []byte{0xff, 0xfe}), content[0] != 0 && content[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(content, []byte{0xfe, 0xff}), content[0] == 0 && content[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(content), bytes.HasPrefix(content, []byte("\ufeff")):
		return unicode.UTF8
	default:
		return charmap.Windows1252
	}
}
