package testrun

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

var pytest = runner{name: "pytest", matches: called("pytest", "py.test", "pytest-3"), extensions: []string{".py"}, command: pytestCommand, read: readJUnit}

// pytestFoundNone is the exit status of a run that collected no test.
const pytestFoundNone = 5

// maxIgnored keeps the command within what the system lets a script be.
const maxIgnored = 96 << 10

// pytestCommand leaves out the other tests instead of naming the chosen ones:
// a named file would run even where the command or its settings exclude it.
func pytestCommand(i Invocation, r request) string {
	args := without(i.args, []string{"-x", "--exitfirst"}, []string{"--junitxml", "--junit-xml", "--maxfail"})
	if ignored := pytestIgnores(i.Dir(), i.Dir(), r); len(r.Files) > 0 && len(script.Join(ignored)) < maxIgnored {
		args = append(args, ignored...)
	}
	return `export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}"` + r.support + "\n" +
		i.line(args, "--maxfail=0 --continue-on-collection-errors -o junit_family=xunit1 --junitxml="+r.report())
}

func pytestIgnores(top, dir string, r request) []script.Word {
	var ignored []script.Word
	entries, _ := fs.ReadDir(r.place.Files, dir)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case slices.ContainsFunc(r.Files, func(file string) bool { return within(file, name) }):
			ignored = append(ignored, pytestIgnores(top, name, r)...)
		case entry.IsDir() || (path.Ext(name) == ".py" && !strings.HasPrefix(entry.Name(), "__") && entry.Name() != "conftest.py"):
			ignored = append(ignored, script.Words("--ignore="+relative(name, top))...)
		}
	}
	return ignored
}
