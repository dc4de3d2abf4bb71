package trials

import (
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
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
