package review

import "testing"

func TestAReproductionMustLookAtTheCode(t *testing.T) {
	for script, want := range map[string]string{
		"echo broken >&2; exit 1":       "never looks at the code",
		"set -e; cd src; false":         "never looks at the code",
		"cat sum.js; exit 1":            "fails whatever the code does",
		"node sum.js || exit 2; false":  "fails whatever the code does",
		"node sum.js && exit 0; exit 1": "",
		"node sum.js; exit $?":          "",
		"if then":                       "is not valid bash",
		`echo "$(node sum.js)"`:         "",
		"[[ $(<total) == 3 ]]":          "",
		"grep -q x file || exit 1":      "",
		`"$PYTHON" -c 'import main'`:    "",
	} {
		if got := faultOf(script); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}
