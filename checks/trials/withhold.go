package trials

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// IsWithheld reports whether a repository path holds blockers, which no report
// and no prompt may quote.
func IsWithheld(name string) bool { return strings.Contains("/"+name, "/"+Folder+"/") }

// Withhold takes the quoted lines out of another check's findings in trial files.
func Withhold(result gate.Result) gate.Result {
	result.Findings = gate.Identify(result.Findings)
	for i := range result.Findings {
		if finding := &result.Findings[i]; IsWithheld(finding.Path) {
			finding.Before, finding.After, finding.Detail = "", "", ""
		}
	}
	return result
}

// words is text in lower case, with one space around each word.
func words(text string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), " ") + " "
}

// quotedIn reports whether text holds a blocker's whole sentence.
func (s Set) quotedIn(text string) bool {
	said := words(text)
	return slices.ContainsFunc(s.Trials, func(t Trial) bool {
		return slices.ContainsFunc(t.blockers, func(b blocker) bool {
			sentence := words(b.text)
			return sentence != "  " && strings.Contains(said, sentence)
		})
	})
}

func (s Set) conceal(text string) string {
	if s.quotedIn(text) {
		return "(withheld)"
	}
	return text
}

// Mask teaches a masker the blockers' sentences, in case a command prints one.
func (s Set) Mask(masker *redact.Masker) {
	for _, trial := range s.Trials {
		for _, b := range trial.blockers {
			masker.Add(b.text)
		}
	}
}
