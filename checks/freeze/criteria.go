package freeze

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

var (
	codeSpan        = regexp.MustCompile("`([^`]+)`")
	quotedCommand   = regexp.MustCompile("(`[a-z][\\w-]* [^`]+`)(?:,| and | (?:both |all |also )?(?:pass|succeed|exit))")
	aboutLoweredBar = regexp.MustCompile(`(?i)\b(?:no|zero|without)\b[^.;]*(?:\btests?\b[^.;]*\b(?:skipped|deleted|weakened|disabled)|` +
		`\b(?:skipp|delet|weaken|disabl)(?:ed|ing) (?:\w+ ){0,2}(?:tests?|assertions?)|suppressions?\b|@ts-ignore|eslint-disable|nolint|noqa)`)
	aboutSecrets  = regexp.MustCompile(`(?i)\bno (?:\w+ )?(?:secrets?|credentials?)\b[^.;]*\b(?:committed|diff|repo\w*|source|hard-?coded)|\bno hard-?coded (?:secrets?|credentials?)`)
	aboutAllProof = regexp.MustCompile(`(?i)\b(?:all|every|the) (?:\w+ )?proof(?:s| commands?)\b`)
	aboutPassing  = regexp.MustCompile(`(?i)\b(?:pass(?:es)?|succeeds?|exits?|green|clean)\b`)
	specificName  = regexp.MustCompile(`[/._]\w|\w\p{Lu}`)
)

// Criteria lists the change's criteria with the evidence that they name. Under
// `criteria: require` it also returns a finding, for the contract check, on
// each that names none. A check counts as failed if it has a blocking finding,
// so results that gate.Decide has settled give the truest statuses.
func Criteria(effective contract.Effective, results []gate.Result) ([]gate.Criterion, []gate.Finding) {
	if !effective.Claims {
		return nil, nil
	}
	var criteria []gate.Criterion
	var findings []gate.Finding
	for _, criterion := range effective.Criteria {
		listed := weigh(criterion, results)
		criteria = append(criteria, listed)
		if len(listed.Evidence) == 0 && effective.Settings.Criteria == "require" {
			finding := unverified.Finding(fmt.Sprintf("The criterion %q names no command or check that ran.", criterion.Text))
			finding.Path, finding.Line, finding.Subject = criterion.Path, criterion.Line, criterion.Text
			findings = append(findings, finding)
		}
	}
	return criteria, findings
}

func weigh(criterion contract.Criterion, results []gate.Result) gate.Criterion {
	listed := gate.Criterion{Text: criterion.Text, Status: gate.StatusNotJudged}
	var statuses []gate.Status
	cite := func(evidence string, status gate.Status) {
		if statuses = append(statuses, status); !slices.Contains(listed.Evidence, evidence) {
			listed.Evidence = append(listed.Evidence, evidence)
		}
	}
	for _, result := range results {
		for _, receipt := range result.Receipts {
			if result.ID == gate.CheckProof && !receipt.Setup && receipt.Status != gate.StatusNotApplicable && namesCommand(criterion.Text, receipt.Command) {
				cite(receipt.Command, receipt.Status)
			}
		}
		if result.Status != gate.StatusNotApplicable && namesCheck(criterion, result.ID) {
			cite(string(result.ID), statusOf(result))
		}
	}
	switch {
	case slices.Contains(statuses, gate.StatusFail):
		listed.Status = gate.StatusFail
	case quotesWhatDidNotRun(criterion.Text, results):
		listed.Evidence = nil
	case len(statuses) > 0 && !slices.ContainsFunc(statuses, func(s gate.Status) bool { return s != gate.StatusPass }):
		listed.Status = gate.StatusPass
	}
	return listed
}

// quotesWhatDidNotRun finds the second command of "`make test` and `make lint`
// pass" when only the first ran: half of the evidence shows nothing.
func quotesWhatDidNotRun(criterion string, results []gate.Result) bool {
	return slices.ContainsFunc(quotedCommand.FindAllStringSubmatch(criterion, -1), func(match []string) bool {
		return !slices.ContainsFunc(results, func(result gate.Result) bool {
			return slices.ContainsFunc(result.Receipts, func(r gate.Receipt) bool { return namesCommand(match[1], r.Command) })
		})
	})
}

func statusOf(result gate.Result) gate.Status {
	switch {
	case slices.ContainsFunc(result.Findings, func(f gate.Finding) bool { return f.Blocking }):
		return gate.StatusFail
	case slices.ContainsFunc(result.Findings, func(f gate.Finding) bool { return f.Waiver != nil }):
		// A waiver excuses a finding; it does not show that the criterion is met.
		return gate.StatusNotJudged
	default:
		return result.Status
	}
}

func namesCheck(criterion contract.Criterion, id gate.CheckID) bool {
	switch id {
	case gate.CheckHeaders:
		return criterion.CallsForHeaders()
	case gate.CheckViewports:
		return criterion.CallsForViewports()
	case gate.CheckLoweredBar:
		return aboutLoweredBar.MatchString(criterion.Text)
	case gate.CheckSecrets:
		return aboutSecrets.MatchString(criterion.Text)
	case gate.CheckProof:
		return aboutAllProof.MatchString(criterion.Text)
	case gate.CheckContract:
		return false
	default:
		return strings.Contains(criterion.Text, "`"+string(id)+"`")
	}
}

// namesCommand reports whether a criterion quotes a command, its first words,
// or a test or file that it runs. Quoting more than was run does not count:
// `go test -race` is not shown by `go test`.
func namesCommand(criterion, command string) bool {
	words := strings.Fields(command)
	for _, match := range codeSpan.FindAllStringSubmatch(criterion, -1) {
		quoted := strings.Fields(match[1])
		switch {
		case len(quoted) == 0 || len(quoted) > len(words):
		case slices.Equal(quoted, words[:len(quoted)]) && (len(quoted) > 1 || len(words) == 1 || aboutPassing.MatchString(criterion)):
			return true
		case len(quoted) == 1 && specificName.MatchString(quoted[0]) && slices.ContainsFunc(words, func(w string) bool { return strings.Trim(w, `'"^$`) == quoted[0] }):
			return true
		}
	}
	prose := " " + strings.Join(strings.Fields(codeSpan.ReplaceAllString(criterion, "`")), " ") + " "
	for _, verb := range []string{"pass", "succeeds", "exits", "is green", "is clean", "stays green"} {
		if strings.Contains(prose, " "+strings.Join(words, " ")+" "+verb) {
			return true
		}
	}
	return false
}
