package testrun

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

const (
	// SupportDir is where a scratch tree keeps reports and helper files, out of
	// every runner's sight.
	SupportDir       = ".git/gauntlet"
	nodeReporterName = "reporter.mjs"
	maxReport        = 128 << 20
	// maxPanics is how often a Go package is taken up again after a panic.
	maxPanics = 4
)

var (
	//go:embed reporter.mjs
	nodeReporter []byte
	//go:embed sitecustomize.py
	pythonRedirect []byte
	//go:embed gauntlet_select.py
	pytestPlugin []byte
)

// Workspace is a scratch tree in which tests run.
type Workspace struct {
	Root *os.Root
	// Exec runs a script from the top of the tree.
	Exec func(ctx context.Context, script string) (shell.Outcome, error)
}

// Furnish puts the helper files in a scratch tree, and returns the variables
// that commands there need. Checkout is the tree that it stands in for, and
// pythonProjects the folders that hold its own Python packages.
func Furnish(root *os.Root, checkout string, pythonProjects []string) ([]string, error) {
	err := errors.Join(root.MkdirAll(SupportDir, 0o755),
		root.WriteFile(path.Join(SupportDir, nodeReporterName), nodeReporter, 0o644),
		root.WriteFile(path.Join(SupportDir, "gauntlet_select.py"), pytestPlugin, 0o644),
		root.WriteFile(path.Join(SupportDir, "sitecustomize.py"), pythonRedirect, 0o644))
	projects := make([]string, len(pythonProjects))
	for i, project := range pythonProjects {
		projects[i] = path.Join(root.Name(), project)
	}
	return []string{
		"GAUNTLET_CHECKOUT=" + checkout, "GAUNTLET_SCRATCH=" + root.Name(), "GAUNTLET_PYTHON_PROJECTS=" + strings.Join(projects, ":"),
		// Python trusts a cached module whose source has the same size and second.
		"PYTHONDONTWRITEBYTECODE=1",
	}, err
}

// Report is what one run showed.
type Report struct {
	Cases []Case
	// Outcome is the zero value when there was nothing to run.
	Outcome shell.Outcome
	// Crashed says that the run failed with no account of its tests, and not
	// for want of some code. It then says nothing about the code.
	Crashed bool
}

// Run runs the chosen tests as the pinned command would, but for its reporters,
// its coverage and its stop at the first failure.
func (i Invocation) Run(ctx context.Context, workspace Workspace, selection Selection) (Report, error) {
	r := request{
		Selection: selection,
		place:     Place{Root: workspace.Root.Name(), Files: workspace.Root.FS(), Dir: i.Dir()},
		support:   script.Quote(path.Join(workspace.Root.Name(), SupportDir)),
	}
	r.Files = slices.DeleteFunc(slices.Clone(r.Files), func(file string) bool {
		_, err := workspace.Root.Stat(file)
		return !i.Reads(file) || (err != nil && (i.runner != &goTest || !hasGoTests(r.place, path.Dir(file))))
	})
	if len(r.Files) == 0 && len(selection.Files) > 0 {
		return Report{}, nil
	}
	report, err := i.pastPanics(ctx, workspace, r)
	if err != nil || !r.Salvage || i.runner.prune == nil {
		return report, err
	}
	return i.salvage(ctx, workspace, r, report)
}

// pastPanics runs a request, and then the Go tests that a panic kept from running.
func (i Invocation) pastPanics(ctx context.Context, workspace Workspace, r request) (Report, error) {
	report, err := i.once(ctx, workspace, r)
	last := report
	for range maxPanics {
		finished := goFinished(last.Cases)
		if err != nil || i.runner != &goTest || finished == nil || hasFlag(i.args, "-skip") {
			break
		}
		r.finished = append(r.finished, finished...)
		last, err = i.once(ctx, workspace, r)
		report.Cases = append(report.Cases, last.Cases...)
	}
	return report, err
}

func (i Invocation) once(ctx context.Context, workspace Workspace, r request) (report Report, err error) {
	command := i.runner.command(i, r)
	if command == "" {
		return Report{}, nil
	}
	stored := path.Join(SupportDir, reportName)
	if err := workspace.Root.RemoveAll(stored); err != nil {
		return Report{}, err
	}
	if report.Outcome, err = workspace.Exec(ctx, i.scope.Script(command)); err != nil {
		return Report{}, err
	}
	// A report that is missing or cut short leaves no case, which is handled below.
	report.Cases, _ = readFile(stored, r.place, i.runner.read)
	if i.runner == &bunTest {
		completeBun(&report, r)
	}
	failed := report.Outcome.ExitCode != 0 && (i.runner != &pytest || report.Outcome.ExitCode != pytestFoundNone)
	if failed && len(report.Cases) == 0 && !ReadConsole(report.Outcome.Tail, r.place).RanNothing() {
		report.Cases = []Case{failure(".", "", report.Outcome.Tail)}
		report.Crashed = !missingCode.MatchString(report.Outcome.Tail)
	}
	return report, nil
}

// completeBun adds what bun prints but leaves out of its report: why a test
// failed, and the files that did not load.
func completeBun(report *Report, r request) {
	for _, printed := range ReadConsole(report.Outcome.Tail, r.place).Failures {
		if at := slices.IndexFunc(report.Cases, func(c Case) bool { return c.Name == printed.Name && c.Status.Red() }); at >= 0 {
			report.Cases[at].Status, report.Cases[at].Message = printed.Status, cmp.Or(printed.Message, report.Cases[at].Message)
		}
	}
	for _, file := range r.Files {
		if report.Outcome.ExitCode != 0 && strings.Contains(report.Outcome.Tail, " error\n") &&
			!slices.ContainsFunc(report.Cases, func(c Case) bool { return c.File == file }) {
			report.Cases = append(report.Cases, failure(file, "", report.Outcome.Tail))
		}
	}
}

func readFile(name string, place Place, read func(io.Reader, Place) ([]Case, error)) ([]Case, error) {
	// Opening a pipe that a test left under this name would wait for ever.
	if info, err := fs.Stat(place.Files, name); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a report", name)
	}
	file, err := place.Files.Open(name)
	if err != nil {
		return nil, err
	}
	cases, err := read(io.LimitReader(file, maxReport), place)
	return cases, errors.Join(err, file.Close())
}
