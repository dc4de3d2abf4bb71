package testrun

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

// runner is what sets one test runner apart. To add one, list it in runners.
type runner struct {
	name string
	// matches counts the words that name the runner, or is 0 for another program.
	matches func(words []script.Word) int
	// extensions are those of the files that can hold its tests.
	extensions []string
	// command is the shell text that runs a request and stores its report, or
	// "" if the invocation would run none of the files.
	command func(Invocation, request) string
	read    func(report io.Reader, place Place) ([]Case, error)
	// prune, if set, takes out of the test files what kept them from loading.
	prune func(p *pruner, last Report) error
}

var runners = []*runner{&goTest, &pytest, &jest, &vitest, &bunTest, &nodeTest, &cargoTest}

func recognise(words []script.Word) (_ *runner, length int) {
	for _, runner := range runners {
		if length := runner.matches(words); length > 0 {
			return runner, length
		}
	}
	return nil, 0
}

// called matches a program, by any path, and its subcommand.
func called(names ...string) func([]script.Word) int {
	return func(words []script.Word) int {
		for _, name := range names {
			parts := strings.Fields(name)
			if len(words) >= len(parts) && path.Base(words[0].Value) == parts[0] && (len(parts) == 1 || words[1].Value == parts[1]) {
				return len(parts)
			}
		}
		return 0
	}
}

// Selection chooses what to run. The zero value is all that the command runs.
type Selection struct {
	// Files are test files, relative to the repository's root.
	Files []string
	// GoTests, if set, names the only Go tests in Files that need to run.
	GoTests []string
	// Salvage spends more runs on the rest of a file that does not load as it is.
	Salvage bool
}

// request is one run of a runner.
type request struct {
	Selection
	place Place
	// support is the folder for the report and helper files, as shell text.
	support string
	// finished names the Go tests that ran before a panic ended their package.
	finished []string
	// allErrors asks the Go compiler not to stop at its tenth error.
	allErrors bool
}

const reportName = "report"

func (r request) report() string { return r.support + "/" + reportName }

// Reads reports whether a file is of a kind, and in a place, to hold this
// invocation's tests.
func (i Invocation) Reads(name string) bool {
	return within(name, i.Dir()) && slices.Contains(i.runner.extensions, path.Ext(name))
}

// line joins the launcher, words and more shell text.
func (i Invocation) line(words []script.Word, more string) string {
	return script.Join(slices.Concat(i.launcher, words)) + " " + more
}
