package pipeline

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/setting"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// This file holds what a check reads from outside its command line.

// flagVariables are the environment variables that a program reads flags from.
var flagVariables = map[string]string{
	"pytest": "PYTEST_ADDOPTS PYTHONWARNINGS", "unittest": "PYTHONWARNINGS", "go": "GOFLAGS", "cargo-doc": "RUSTDOCFLAGS",
	"cargo-clippy": "RUSTFLAGS", "cargo-check": "RUSTFLAGS", "cargo-test": "RUSTFLAGS", "cargo-build": "RUSTFLAGS",
	"mvn": "MAVEN_ARGS MAVEN_OPTS", "node": "NODE_OPTIONS", "rspec": "SPEC_OPTS", "rubocop": "RUBOCOP_OPTS",
}

var (
	rewritesSnapshots = regexp.MustCompile(`^(INSTA_(UPDATE|FORCE_PASS)|UPDATE_(SNAP\w*|GOLDEN\w*|EXPECT)|(SNAP\w*|GOLDEN)_UPDATE|TAP_SNAPSHOT|TRYBUILD)=(1|true|always|force|overwrite)$`)
	stripsAsserts     = regexp.MustCompile(`^PYTHONOPTIMIZE=[^0$]`)
	quotedWord        = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
)

func (r run) flagsFrom(env map[string]task.Place) []setting.Fact {
	var facts []setting.Fact
	for name := range strings.FieldsSeq(flagVariables[r.Program]) {
		variable := env[name]
		program, words := r.Program, quotedWord.FindAllString(variable.Text, -1)
		switch name {
		case "RUSTFLAGS":
			program = "cargo-check"
		case "PYTHONWARNINGS":
			words = nil
			for filter := range strings.SplitSeq(variable.Text, ",") {
				words = append(words, "-W="+filter)
			}
		}
		flags, _ := setting.Flags(program, words)
		for _, flag := range flags {
			facts = append(facts, flag.At(variable.Path, variable.Line, r.dir))
		}
	}
	return facts
}

func (r run) restrictionsFrom(env map[string]task.Place) []task.Restriction {
	if r.Kind != command.Test {
		return nil
	}
	var restrictions []task.Restriction
	for _, name := range slices.Sorted(maps.Keys(env)) {
		at := env[name]
		switch at.Text = name + "=" + at.Text; {
		case rewritesSnapshots.MatchString(at.Text):
			restrictions = append(restrictions, task.Restriction{Place: at, ID: "updates", Reason: "now rewrites the output that it expects"})
		case stripsAsserts.MatchString(at.Text) && (r.Guessed || r.Program == "pytest" || r.Program == "unittest"):
			restrictions = append(restrictions, task.Restriction{Place: at, ID: "optimizes", Reason: "now runs with Python's `assert` statements stripped"})
		}
	}
	return restrictions
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+(\S+)`)

// withRelativePackages spells Go's package patterns one way.
func (e *expander) withRelativePackages(check command.Check, dir string) command.Check {
	if check.Program != "go" && check.Program != "go-vet" {
		return check
	}
	module := moduleLine.FindStringSubmatch(e.side.Peek(path.Join(dir, "go.mod")))
	check.Args = slices.Clone(check.Args)
	for i, arg := range check.Args {
		if (arg == "work" || arg == "all") && i == len(check.Args)-1 {
			check.Args[i] = "./..."
		} else if module != nil && strings.HasPrefix(arg, module[1]+"/") {
			check.Args[i] = "." + strings.TrimPrefix(arg, module[1])
		}
	}
	return check
}

var choosesCrates = regexp.MustCompile(`^(--(workspace|all|package|manifest-path)(=|$)|-p)`)

// cratesLeftOut returns the members of a Cargo workspace that `default-members` keeps from a run.
func (e *expander) cratesLeftOut(r run) []setting.Fact {
	if !slices.Contains([]string{"cargo-test", "cargo-clippy", "cargo-check"}, r.Program) || slices.ContainsFunc(r.Args, choosesCrates.MatchString) {
		return nil
	}
	manifest := path.Join(r.dir, "Cargo.toml")
	root := e.side.Document(manifest)
	chosen := root.Get("workspace", "default-members")
	// With a package at the root, the default is that package alone, so the key only adds.
	if chosen == nil || root.Get("package") != nil {
		return nil
	}
	var facts []setting.Fact
	for _, name := range e.side.Paths() {
		crate, isManifest := strings.CutSuffix(strings.TrimPrefix(name, r.dir+"/"), "/Cargo.toml")
		matches := func(pattern string) bool { return doublestar.MatchUnvalidated(path.Clean(pattern), crate) }
		if isManifest && slices.ContainsFunc(root.Get("workspace", "members").Values(), matches) && !slices.ContainsFunc(chosen.Values(), matches) {
			facts = append(facts, setting.Exclusion("default-members", crate).At(manifest, chosen.Line, r.dir))
		}
	}
	return facts
}
