package crossrun

import "regexp"

const clauseStart = `(^|[.;:,!\n(\]] *|\b(and|to|will|must|should|that|which|this|it|also|change|pr|patch) +)[-*_#\[ ]*`

var (
	fixClaim = regexp.MustCompile(`(?i)` + clauseStart +
		`((bug|hot)[- ]?fix|fix(es|ed|ing)?|repair(s|ed|ing)?|mend(s|ed)?|correct(s|ed)?)([\s:(!*\]/.]|$)` +
		`|` + clauseStart + `(bug:|(resolve|close|address|solve|patch)[sd]? .{0,40}\b(bug|crash|regression|defect|panic|leak|race)\b)` +
		`|\b(a|the) (bug ?)?fix (for|to|of)\b|\bno longer (crash|panic|throw|hang|leak)|\b(is|are) fixed\b`)
	refactorClaim = regexp.MustCompile(`(?i)` + clauseStart + `((a |pure |a pure )?refactor(s|ed|ing)?)\b`)
	sameBehaviour = regexp.MustCompile(`(?i)\b(no|without( any)?) (behaviou?r(al)?|functional) changes?\b|\b(no change in|without changing( its| any| the)?) behaviou?r\b`)
	featureClaim  = regexp.MustCompile(`(?i)` + clauseStart + `(add|implement|introduce|feat)s?\b`)
)

func claimsFix(text string) bool { return fixClaim.MatchString(text) }

// claimsRefactor is false for a goal that also promises new behaviour.
func claimsRefactor(goal string) bool {
	return sameBehaviour.MatchString(goal) || (refactorClaim.MatchString(goal) && !claimsFix(goal) && !featureClaim.MatchString(goal))
}
