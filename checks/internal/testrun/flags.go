package testrun

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

// flagName is a word up to its "=".
func flagName(word script.Word) string {
	name, _, _ := strings.Cut(word.Text, "=")
	return name
}

func hasFlag(args []script.Word, names ...string) bool {
	return slices.ContainsFunc(args, func(arg script.Word) bool { return slices.Contains(names, flagName(arg)) })
}

// flagValues lists the values of flags written as "-f value" or "-f=value".
func flagValues(args []script.Word, names ...string) []script.Word {
	var values []script.Word
	for i, arg := range args {
		if !slices.Contains(names, flagName(arg)) {
			continue
		}
		if _, text, joined := strings.Cut(arg.Text, "="); joined {
			_, value, _ := strings.Cut(arg.Value, "=")
			values = append(values, script.Word{Text: text, Value: value, Known: arg.Known})
		} else if i+1 < len(args) {
			values = append(values, args[i+1])
		}
	}
	return values
}

// without drops switches, and flags together with their values.
func without(args []script.Word, switches, valued []string) []script.Word {
	var kept []script.Word
	for i := 0; i < len(args); i++ {
		switch name := flagName(args[i]); {
		case slices.Contains(valued, args[i].Text):
			i++
		case !slices.Contains(switches, name) && !slices.Contains(valued, name):
			kept = append(kept, args[i])
		}
	}
	return kept
}

func cutAtDashes(args []script.Word) (before, after []script.Word) {
	if at := slices.IndexFunc(args, func(arg script.Word) bool { return arg.Value == "--" }); at >= 0 {
		return args[:at], args[at+1:]
	}
	return args, nil
}

// partition separates the words that choose tests from all others. A word
// after one of the valued flags never chooses.
func partition(args []script.Word, valued []string, chooses func(script.Word) bool) (choosers, others []script.Word) {
	for i, arg := range args {
		if !strings.HasPrefix(arg.Text, "-") && (i == 0 || !slices.Contains(valued, args[i-1].Text)) && chooses(arg) {
			choosers = append(choosers, arg)
		} else {
			others = append(others, arg)
		}
	}
	return choosers, others
}
