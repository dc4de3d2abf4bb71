package agent

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzLastObject(f *testing.F) {
	for _, seed := range []string{"", "{", `{"a":1}`, `x {"a":{"b":"}"}} y {`, `{"a":1}{"b":2}`, `{{{"a":[]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if object := lastObject(text); object != nil && (!json.Valid(object) || !strings.Contains(text, string(object))) {
			t.Errorf("%q is not an object of %q", object, text)
		}
	})
}
