package testrun

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

var pytest = runner{
	name: "pytest", matches: called("pytest", "py.test", "pytest-3"), extensions: []string{".py"},
	command: pytestCommand, read: readJUnit, prune: prunePython,
}

// pytestFoundNone is the exit status of a run that collected no test.
const pytestFoundNone = 5

// pytestCommand has a plugin leave out the other tests, and does not name the
// chosen ones: a named file would run even where the command or its settings
// exclude it.
func pytestCommand(i Invocation, r request) string {
	args := without(i.args, []string{"-x", "--exitfirst"}, []string{"--junitxml", "--junit-xml", "--maxfail"})
	// The command may have set a search path of its own.
	prelude := `export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}"` + r.support
	if len(r.Files) > 0 {
		prelude += " GAUNTLET_TEST_FILES=" + script.Quote(strings.Join(r.Files, "\n"))
		args = append(args, script.Words("-p", "gauntlet_select")...)
	}
	return prelude + "\n" + i.line(args, "--maxfail=0 --continue-on-collection-errors -o junit_family=xunit1 --junitxml="+r.report())
}

var (
	missingImport = regexp.MustCompile(`cannot import name '(\w+)' from`)
	fromImport    = regexp.MustCompile(`(?m)^(from +\S+ +import +)(\([^)]*\)|.*)`)
)

// prunePython imports what every module has in place of a name that is gone,
// so that only the tests which use that name fail.
func prunePython(p *pruner, last Report) error {
	for _, c := range last.Cases {
		missing := missingImport.FindStringSubmatch(c.Message)
		if c.Name != "" || missing == nil || path.Ext(c.File) != ".py" {
			continue
		}
		gone := regexp.MustCompile(`\b` + missing[1] + `\b( +as +\w+)?`)
		err := p.edit(c.File, func(text []byte) []byte {
			return fromImport.ReplaceAllFunc(text, func(statement []byte) []byte {
				parts := fromImport.FindSubmatch(statement)
				return slices.Concat(parts[1], gone.ReplaceAll(parts[2], []byte("__name__ as _gone")))
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
