package freeze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// AddReceipts returns the contract check's result with the outcome of the old
// and the new command on each finding about a dropped or replaced one.
func AddReceipts(result gate.Result, receipts []gate.Receipt) gate.Result {
	result.Findings = slices.Clone(result.Findings)
	for i, finding := range result.Findings {
		if finding.Rule != weakened.ID || !endsWithCommand(finding.Before, finding.Subject) {
			continue
		}
		// The two may have the same text, in different folders; only the new
		// one comes from the finding's line.
		source, replacement := fmt.Sprintf("%s:%d", finding.Path, finding.Line), -1
		for at, receipt := range receipts {
			if !receipt.Setup && endsWithCommand(finding.After, receipt.Command) && (replacement < 0 || receipt.Source == source) {
				replacement = at
			}
		}
		var lines []string
		for at, receipt := range receipts {
			if at != replacement && !receipt.Setup && receipt.Command == finding.Subject {
				lines = append(lines, "old: "+outcome(receipt))
				break
			}
		}
		if replacement >= 0 {
			lines = append(lines, "new: "+outcome(receipts[replacement]))
		}
		result.Findings[i].Detail = strings.Join(lines, "\n")
	}
	return result
}

func endsWithCommand(step, command string) bool {
	return command != "" && strings.HasSuffix("\n"+step, "\n"+command)
}

func outcome(receipt gate.Receipt) string {
	switch {
	case receipt.TimedOut:
		return receipt.Command + " timed out"
	case receipt.Status == gate.StatusPass:
		return receipt.Command + " passed"
	case receipt.Status == gate.StatusFail:
		return fmt.Sprintf("%s failed with exit code %d", receipt.Command, receipt.ExitCode)
	default:
		return receipt.Command + " could not run"
	}
}

// The shell's exit codes for a program that is missing or cannot be executed.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// RecordStarts returns what is frozen with a note of which commands could not
// start, and so may be corrected. One that has ever run may not.
func RecordStarts(frozen []contract.Frozen, receipts []gate.Receipt) []contract.Frozen {
	frozen = slices.Clone(frozen)
	for i := range frozen {
		frozen[i].Commands = slices.Clone(frozen[i].Commands)
		for j := range frozen[i].Commands {
			recordStart(&frozen[i].Commands[j], receipts)
		}
	}
	return frozen
}

func recordStart(command *contract.FrozenCommand, receipts []gate.Receipt) {
	for _, receipt := range receipts {
		switch {
		case receipt.Setup || receipt.Command != command.Text:
		case receipt.ExitCode == exitNotExecutable || receipt.ExitCode == exitNotFound,
			// A wrapper such as make reports a missing program with a code of its own.
			receipt.Status == gate.StatusNotJudged && receipt.ExitCode > 0 && receipt.ExitCode < exitNotExecutable:
			command.CouldNotStart = !command.Started
		case receipt.Status == gate.StatusPass || receipt.Status == gate.StatusFail || receipt.TimedOut:
			command.Started, command.CouldNotStart = true, false
		}
	}
}
