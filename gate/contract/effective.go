package contract

import "slices"

// Effective is the bar that one change is held to: the standing contract with
// what the change's job contracts add.
type Effective struct {
	// Settings are the standing settings, tightened by the job's. Their Setup
	// runs before all of Blocks; setup that a job adds is one of Blocks.
	Settings Settings
	// Standing are the base branch's own settings, or the defaults when it has
	// no usable contract.
	Standing Settings
	// Blocks are the commands to run, in order.
	Blocks []Block
	// Skipped are the standing blocks whose paths the change does not touch, and
	// WebSkipped says the same of the checks of the app.
	Skipped    []Block
	WebSkipped bool
	Goal       string
	Bar        string
	Criteria   []Criterion
	MaxRounds  int
	// Claims says that Goal and Criteria come from a job contract, and so are
	// what this change claims to do.
	Claims bool
	// Digest is "sha256:" and a digest of the contract files that were read.
	Digest string
	// Frozen is to be stored for the next round.
	Frozen []Frozen
}

// Frozen is what one job contract promised in its first round.
type Frozen struct {
	Path     string          `json:"path"`
	Criteria []string        `json:"criteria,omitempty"`
	Commands []FrozenCommand `json:"commands,omitempty"`
	// CriterionDigests has, at the place of each criterion that is stored masked, its digest.
	CriterionDigests []string `json:"criterion_digests,omitempty"`
	// Base and Latest are the git ids of the file at the merge base and as it
	// was last seen. They show when the job has been merged.
	Base   string `json:"base,omitempty"`
	Latest string `json:"latest,omitempty"`
}

// FrozenCommand is one promised command.
type FrozenCommand struct {
	Text string `json:"text"`
	// Context lists the statements before it that set up its shell.
	Context []string `json:"context,omitempty"`
	// Digest is set when the text or the context is stored masked.
	Digest string `json:"digest,omitempty"`
	// Started says that the command has run, whatever its result.
	Started bool `json:"started,omitempty"`
	// CouldNotStart says that it was tried and has never run, so that it may be
	// corrected.
	CouldNotStart bool `json:"could_not_start,omitempty"`
}

var (
	aboutHeaders = lazyRegexp(`(?i)\bsecur(?:ity|e)[ -]+(?:http |response )?headers?\b|\bcontent-security-policy\b|\bhsts\b|` +
		`\bstrict-transport-security\b|\bx-frame-options\b|\bx-content-type-options\b|\breferrer-policy\b|\bcsp\b.*\bheaders?\b|\bheaders?\b.*\bcsp\b`)
	aboutViewports = lazyRegexp(`(?i)\bhorizontal(?:ly)? (?:overflow|scroll)|\b(?:overflow|scroll)\w* (?:horizontally|sideways)|\bsideways scroll|` +
		`\b(?:375|768|1280) ?px\b|\b375\b.*\b(?:768|1280)\b|\bviewports\b|\bviewport (?:checks?|audit|widths?|tests?)\b|` +
		`\boverflow\w*\b.*\b(?:viewport|mobile|phones?|breakpoints?)\b|\b(?:viewport|mobile|phones?)\b.*\boverflow`)
)

// CallsForHeaders reports whether the criterion is about security headers.
func (c Criterion) CallsForHeaders() bool { return aboutHeaders().MatchString(c.Text) }

// CallsForViewports reports whether the criterion is about overflow at a
// screen's width.
func (c Criterion) CallsForViewports() bool { return aboutViewports().MatchString(c.Text) }

// CallsForHeaders reports whether the change claims security headers, so that
// the audit applies even with no web target.
func (e Effective) CallsForHeaders() bool {
	return e.Claims && slices.ContainsFunc(e.Criteria, Criterion.CallsForHeaders)
}

// CallsForViewports is CallsForHeaders for the overflow check.
func (e Effective) CallsForViewports() bool {
	return e.Claims && slices.ContainsFunc(e.Criteria, Criterion.CallsForViewports)
}
