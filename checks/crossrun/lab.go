package crossrun

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/crossrun/internal/scratch"
	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/internal/testrun"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// The four mixes of tests and code.
var (
	asBase   = scratch.Mix{Tests: scratch.Base, Code: scratch.Base}
	asHead   = scratch.Mix{Tests: scratch.Head, Code: scratch.Head}
	newOnOld = scratch.Mix{Tests: scratch.Head, Code: scratch.Base}
	oldOnNew = scratch.Mix{Tests: scratch.Base, Code: scratch.Head}
)

// effort is how much is done to make a scratch tree work. Each step is taken
// only when the head's own tests fail without it.
type effort int

const (
	// borrowed uses the real checkout's installed dependencies, and nothing else.
	borrowed effort = iota
	// built also runs the commands that generate or build code.
	built
	// installed runs those that install dependencies too, and borrows none.
	installed
)

var (
	installs = regexp.MustCompile(`\b(npm (ci|i)|pnpm i|(npm|pnpm|yarn|bun|pip3?|poetry|pipenv|pdm|bundle|composer) install|uv (sync|venv)|-m venv|virtualenv|mod download|cargo fetch)\b|(?m:^yarn( --\S+)*$)`)
	// machineWide matches setup that acts outside the tree, and so holds for a scratch tree too.
	machineWide = regexp.MustCompile(`\b(sudo|apt|apt-get|apk|brew|docker|podman|service|systemctl|createdb|psql|mysql|pg_ctl|redis-server|rustup|(go|cargo|playwright) install)\b|migrat|seed| (-g|--global)\b|&\s*$`)
	ownPython   = regexp.MustCompile(`venv|virtualenv|\b(uv|poetry|pipenv|pdm)\b`)
)

// setupError is a command that prepares a scratch tree and failed.
type setupError struct {
	command, tail, log string
}

func (e *setupError) Error() string { return quoted(e.command) + " failed there" }

// lab keeps the scratch trees of one round and runs commands in them.
type lab struct {
	*check
	config scratch.Config
	setup  []string
	// reinstall says that the base needs other dependencies than the head's.
	reinstall bool
	trees     map[bench]*scratch.Tree
	logs      map[scratch.Mix][]string
	runs      int
}

// bench tells one scratch tree from another. Where nothing is built, one tree
// serves both sides, and so do its compiler's caches.
type bench struct {
	side   scratch.Side
	effort effort
	shared bool
}

func (l *lab) benchFor(x *crossing, code scratch.Side) bench {
	once, _ := l.preparation(x, installed)
	switch {
	case code == scratch.Base && l.reinstall && slices.ContainsFunc(once, installs.MatchString):
		return bench{side: code, effort: installed}
	case x.effort == borrowed && x.invocation != nil:
		return bench{side: scratch.Head, shared: true}
	default:
		return bench{side: code, effort: x.effort}
	}
}

func newLab(c *check, setup []string) *lab {
	setup = slices.DeleteFunc(setup, machineWide.MatchString)
	return &lab{
		check: c, setup: setup, trees: map[bench]*scratch.Tree{}, logs: map[scratch.Mix][]string{},
		config:    scratch.Config{Change: c.Change, Checkout: c.checkout, Runner: c.Runner, Parts: c.changes.parts},
		reinstall: scratch.DependenciesDiffer(c.Change),
	}
}

func (l *lab) close() {
	for _, tree := range l.trees {
		tree.Remove()
	}
}

func (l *lab) logsOf(mix scratch.Mix) []string { return l.logs[mix] }

// preparation lists the scripts that an effort takes for a crossing.
func (l *lab) preparation(x *crossing, effort effort) (once, builds []string) {
	for _, command := range slices.Concat(l.setup, x.builds()) {
		switch {
		case installs.MatchString(command) && effort == installed, !installs.MatchString(command) && effort >= built && !testrun.IsBuild(command):
			once = append(once, command)
		case !installs.MatchString(command) && effort >= built:
			builds = append(builds, command)
		}
	}
	return once, builds
}

// canTryHarder moves a crossing to the next effort that would do something new.
func (l *lab) canTryHarder(x *crossing, limit effort) bool {
	steps := func(effort effort) int {
		once, builds := l.preparation(x, effort)
		return len(once) + len(builds)
	}
	for next := x.effort + 1; next <= limit; next++ {
		if steps(next) > steps(x.effort) {
			x.effort = next
			return true
		}
	}
	return false
}

// workspace readies a tree for a crossing's run of one mix, and names the log
// that the run will write.
func (l *lab) workspace(ctx context.Context, x *crossing, mix scratch.Mix) (_ testrun.Workspace, log *string, err error) {
	at := l.benchFor(x, mix.Code)
	once, builds := l.preparation(x, at.effort)
	tree, err := l.tree(ctx, at, once)
	if err != nil {
		return testrun.Workspace{}, nil, err
	}
	if err := tree.Show(mix); err != nil {
		return testrun.Workspace{}, nil, fmt.Errorf("cannot write to a scratch tree: %w", err)
	}
	// A build may fail on the other side's tests. The run then shows that.
	for _, command := range builds {
		if _, _, err := l.exec(ctx, tree, command, "build", l.Settings.Timeout); err != nil {
			return testrun.Workspace{}, nil, err
		}
	}
	log = new(string)
	return testrun.Workspace{Root: tree.Root, Exec: func(ctx context.Context, text string) (outcome shell.Outcome, err error) {
		for _, command := range l.Settings.Reset {
			if err := l.must(ctx, tree, l.top().Script(command), "reset"); err != nil {
				return shell.Outcome{}, err
			}
		}
		outcome, *log, err = l.exec(ctx, tree, text, fmt.Sprintf("%s-tests-on-%s-code", mix.Tests, mix.Code), l.patience(x))
		l.logs[mix] = append(l.logs[mix], *log)
		return outcome, err
	}}, log, nil
}

func (l *lab) tree(ctx context.Context, at bench, setup []string) (*scratch.Tree, error) {
	if tree := l.trees[at]; tree != nil {
		return tree, nil
	}
	tree, err := scratch.New(ctx, l.config, at.side, at.effort != installed)
	if err != nil {
		return nil, err
	}
	if !ownPython.MatchString(strings.Join(setup, "\n")) {
		// Otherwise pip would change the environment that the user works in.
		packages := path.Join(tree.Root.Name(), testrun.SupportDir, "site-packages")
		tree.Env = append(tree.Env, "PIP_TARGET="+packages)
		tree.PythonPath = append(tree.PythonPath, packages)
	}
	for _, command := range setup {
		if err := l.must(ctx, tree, command, "setup"); err != nil {
			tree.Remove()
			return nil, err
		}
	}
	l.trees[at] = tree
	return tree, nil
}

// patience bounds a run well below the time-out, since the fault that a change
// mends may be a loop that never ends.
func (l *lab) patience(x *crossing) time.Duration {
	patience := max(5*time.Minute, 10*time.Duration(x.proof.receipt.DurationMS)*time.Millisecond)
	if l.Settings.Timeout > 0 {
		return min(patience, l.Settings.Timeout)
	}
	return patience
}

func (l *lab) must(ctx context.Context, tree *scratch.Tree, command, purpose string) error {
	outcome, log, err := l.exec(ctx, tree, command, purpose, l.Settings.Timeout)
	if err == nil && outcome.ExitCode != 0 {
		return &setupError{command[strings.LastIndexByte(command, '\n')+1:], outcome.Tail, log}
	}
	return err
}

func (l *lab) exec(ctx context.Context, tree *scratch.Tree, text, purpose string, timeout time.Duration) (_ shell.Outcome, log string, err error) {
	command := shell.Command{
		Script: `export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}"` + script.Quote(strings.Join(tree.PythonPath, ":")) + "\n" + text,
		Dir:    tree.Root.Name(), Env: tree.Env, Timeout: timeout, Quiet: true,
	}
	if l.runs++; l.OutDir != "" {
		log = fmt.Sprintf("evidence/cross-run-%02d-%s.log", l.runs, purpose)
		command.Log = filepath.Join(l.OutDir, log)
	}
	outcome, err := l.Runner.Run(ctx, command)
	return outcome, log, err
}
