// Package contract reads GAUNTLET_JOB_CONTRACT.md and compares two contracts.
package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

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
	// Notes point at what looks like a command but is not run.
	Notes []string

	settingLines map[string]int
}

// Criterion is one acceptance criterion, without its tick box.
type Criterion struct {
	Text string
	Line int
	// Path is the contract file that holds the criterion.
	Path string
}

// Block is a run of commands that share one shell, so that `cd` and `export`
// carry on from one to the next.
type Block struct {
	// Path is the contract file that holds the block.
	Path     string
	Commands []Command
	// Independent marks a block that needs only the setup, and that nothing
	// else needs, so that any shard may run it.
	Independent bool
	// Paths are the files whose change makes the block apply; by default, all.
	Paths Paths
	// Setup marks a block that prepares the proofs after it and is not one of
	// them.
	Setup bool
}

// Fence gives the words that mark the block after its code fence's language.
func (b Block) Fence() string {
	var words []string
	if b.Setup {
		words = append(words, "setup")
	}
	if b.Independent {
		words = append(words, "independent")
	}
	if len(b.Paths) > 0 {
		words = append(words, "paths="+b.Paths.String())
	}
	return strings.Join(words, " ")
}

// Command is one top-level shell statement.
type Command struct {
	Text string
	Line int
}

// Commands lists the commands of both sections in the file's order. One that
// both sections hold is listed once.
func (c Contract) Commands() []string {
	var done, commands []Command
	for _, block := range c.Done {
		done = append(done, block.Commands...)
	}
	pinned := map[string]bool{}
	for _, block := range c.Proofs {
		for _, command := range block.Commands {
			commands = append(commands, command)
			pinned[command.Text] = true
		}
	}
	commands = append(commands, slices.DeleteFunc(done, func(c Command) bool { return pinned[c.Text] })...)
	slices.SortStableFunc(commands, func(a, b Command) int { return cmp.Compare(a.Line, b.Line) })
	texts := make([]string, len(commands))
	for i, command := range commands {
		texts[i] = command.Text
	}
	return texts
}

// CriteriaTexts lists the text of each criterion.
func (c Contract) CriteriaTexts() []string {
	texts := make([]string, len(c.Criteria))
	for i, criterion := range c.Criteria {
		texts[i] = criterion.Text
	}
	return texts
}

// SettingLine is the line that states a setting, such as "web.paths", or else
// the nearest setting that encloses it. It is 0 when the file has neither.
func (c Contract) SettingLine(key string) int {
	for {
		if line, ok := c.settingLines[key]; ok {
			return line
		}
		dot := strings.LastIndex(key, ".")
		if dot < 0 {
			return 0
		}
		key = key[:dot]
	}
}

// Error is a fault in a contract file.
type Error struct {
	Path string
	// Line is 0 for a fault of the file as a whole.
	Line int
	// Message gives the cause and the cure.
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}

// errorAt leaves the path for ParseOver to fill in.
func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}
