package pipeline

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/setting"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// awaited is the kind of a job that the one required job waits for.
const awaited command.Kind = "job"

// run is one check, as some job or task comes to run it.
type run struct {
	command.Check
	dir string
	// origin names the job or task, and chain the commands from there to the check.
	origin       string
	chain        []task.Place
	restrictions []task.Restriction
	platforms    []string
	flags, paths []setting.Fact
	// signature is the same for runs that check the same. distinct sets it.
	signature string
}

// flagVariables are the environment variables that a program reads flags from.
var flagVariables = map[string]string{
	"pytest": "PYTEST_ADDOPTS", "go": "GOFLAGS", "cargo-clippy": "RUSTFLAGS", "cargo-check": "RUSTFLAGS", "cargo-doc": "RUSTDOCFLAGS",
	"mvn": "MAVEN_ARGS MAVEN_OPTS", "node": "NODE_OPTIONS", "rspec": "SPEC_OPTS", "rubocop": "RUBOCOP_OPTS",
}

var (
	filteredList      = regexp.MustCompile(`grep\s+-\w*v\w*\s+(?:-[eE]\s+)?['"]?([^\s'")]+)`)
	rewritesSnapshots = regexp.MustCompile(`^(INSTA_(UPDATE|FORCE_PASS)|UPDATE_(SNAP\w*|GOLDEN\w*|EXPECT)|(SNAP\w*|GOLDEN)_UPDATE|TAP_SNAPSHOT|TRYBUILD)=(1|true|always|force|overwrite)$`)
	quotedWord        = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
)

func newRun(check command.Check, c caller) run {
	r := run{Check: check, dir: path.Clean(c.dir), chain: c.chain, restrictions: c.restrictions}
	flags, operands := setting.Flags(check.Program, check.Args)
	for _, flag := range flags {
		r.flags = append(r.flags, r.locate(flag))
	}
	for name := range strings.FieldsSeq(flagVariables[check.Program]) {
		variable := c.env[name]
		flags, _ = setting.Flags(check.Program, quotedWord.FindAllString(variable.Text, -1))
		for _, flag := range flags {
			r.flags = append(r.flags, flag.At(variable.Path, variable.Line, r.dir))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.env)) {
		if at := c.env[name]; check.Kind == command.Test && rewritesSnapshots.MatchString(name+"="+at.Text) {
			at.Text = name + "=" + at.Text
			r.restrictions = slices.Concat(r.restrictions, []task.Restriction{{Place: at, ID: "updates", Reason: "now rewrites the output that it expects"}})
		}
	}
	if check.TakesPaths || (check.Guessed && check.Program != "") {
		for _, operand := range setting.Operands(check.Program, selected(check.Program, operands)) {
			r.paths = append(r.paths, r.locate(operand))
		}
	}
	return r
}

// selected returns the paths that operands choose; none means all.
func selected(program string, operands []string) []string {
	var paths []string
	for _, operand := range operands {
		for _, excluded := range filteredList.FindAllStringSubmatch(operand, -1) {
			paths = append(paths, "!"+excluded[1])
		}
		switch {
		case strings.Contains(operand, "git diff"):
			paths = append(paths, "the/changed/files")
		case strings.Contains(operand, "$") || strings.Contains(operand, "`"):
			paths = append(paths, "**")
		case operand == "." && program == "go":
			paths = append(paths, rootPackage)
		case operand != "run":
			paths = append(paths, operand)
		}
	}
	if program == "go" && len(paths) == 0 {
		return []string{rootPackage}
	}
	return paths
}

const rootPackage = "the/root/package"

// locate places a fact at the command that spells it out, which may be one that
// passes arguments on.
func (r run) locate(fact setting.Fact) setting.Fact {
	at := r.place()
	for _, link := range slices.Backward(r.chain) {
		if strings.Contains(link.Text, fact.Written()) {
			at = link
			break
		}
	}
	return fact.At(at.Path, at.Line, r.dir)
}

func (r run) place() task.Place { return r.chain[len(r.chain)-1] }

// canFail reports whether the run can fail any change.
func (r run) canFail() bool {
	return !slices.ContainsFunc(r.restrictions, func(x task.Restriction) bool { return x.Total })
}

func (r run) sign() string {
	var restrictions []string
	for _, x := range r.restrictions {
		restrictions = append(restrictions, x.ID+strings.Join(x.Only, ","))
	}
	slices.Sort(restrictions)
	return fmt.Sprint(r.Name, r.dir, r.flags, r.paths, slices.Compact(restrictions))
}

// distinct keeps one of the runs that a matrix repeats, with all their platforms.
func distinct(runs []run) []run {
	var kept []run
	index := map[string]int{}
	for _, r := range runs {
		r.signature = r.sign()
		key := r.origin + r.signature
		if at, seen := index[key]; seen {
			kept[at].platforms = union(kept[at].platforms, r.platforms)
			continue
		}
		index[key] = len(kept)
		kept = append(kept, r)
	}
	return kept
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// newRestriction returns a restriction on after that before did not have.
func newRestriction(before, after run) (task.Restriction, bool) {
	for _, x := range after.restrictions {
		had := slices.ContainsFunc(before.restrictions, func(old task.Restriction) bool {
			return old.ID == x.ID && !slices.ContainsFunc(old.Only, func(pattern string) bool {
				return !slices.ContainsFunc(x.Only, func(wider string) bool { return setting.Covers(wider, pattern) })
			})
		})
		if !had {
			return x, true
		}
	}
	return task.Restriction{}, false
}
