package render

import (
	"bytes"
	"encoding/json"
)

// JSON is a value as every JSON document of ours is written: indented, with a
// final line end, and with <, > and & left readable.
func JSON[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
