package gate

// Severity is the impact of a finding, from P0 (worst) to P3. Whether the
// finding blocks is a separate matter.
type Severity string

// The severities, worst first.
const (
	P0 Severity = "P0"
	P1 Severity = "P1"
	P2 Severity = "P2"
	P3 Severity = "P3"
)

// Level is what a contract's `rules:` setting makes of a rule.
type Level string

// The levels, strictest first.
const (
	Block Level = "block"
	Warn  Level = "warn"
	Off   Level = "off"
)

// Rule declares one kind of finding. It is also the only source of that
// kind's documentation.
type Rule struct {
	ID       string   `json:"id"`
	Check    CheckID  `json:"check"`
	Severity Severity `json:"severity"`
	// Default is the rule's level when the contract does not name it.
	Default Level `json:"default"`
	// Waivable says that a maintainer can accept a finding.
	Waivable bool `json:"waivable"`
	// Configurable says that `rules:` can change the level.
	Configurable bool `json:"configurable"`

	Summary    string  `json:"summary"`
	Reason     string  `json:"reason"`
	Example    Example `json:"example"`
	Cure       string  `json:"cure"`
	BlindSpots string  `json:"blind_spots"`
}

// Example is an edit of one file that makes a rule fire.
type Example struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Finding starts a finding of this rule, with the rule's cure as its remedy.
// The caller adds where it was seen.
func (r Rule) Finding(message string) Finding {
	return Finding{
		Rule:     r.ID,
		Severity: r.Severity,
		Blocking: r.Default == Block,
		Message:  message,
		Remedy:   r.Cure,
	}
}
