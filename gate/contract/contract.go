// Package contract reads GAUNTLET_JOB_CONTRACT.md and compares two contracts.
package contract

// FileName is the name of every contract file.
const FileName = "GAUNTLET_JOB_CONTRACT.md"

// Contract is what was understood of one contract file.
type Contract struct {
	// Path names the file in messages and findings.
	Path     string
	Goal     string
	Bar      string
	Criteria []Criterion
	// Proofs are the blocks under Proof Commands.
	Proofs []Block
	// Done are the blocks under Definition of Done.
	Done      []Block
	MaxRounds int
	Settings  Settings
}

// Criterion is one acceptance criterion, without its tick box.
type Criterion struct {
	Text string
	Line int
}

// Block is a run of commands that share one shell, so that `cd` and `export`
// carry on from one to the next.
type Block struct {
	// Path is the contract file that holds the block.
	Path     string
	Commands []Command
}

// Command is one top-level shell statement.
type Command struct {
	Text string
	Line int
}
