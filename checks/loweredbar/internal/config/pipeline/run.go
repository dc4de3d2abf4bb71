package pipeline

import (
	"fmt"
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

var filteredList = regexp.MustCompile(`grep\s+-\w*v\w*\s+(?:-[eE]\s+)?['"]?([^\s'")]+)`)

func newRun(check command.Check, c caller) run {
	r := run{Check: check, dir: path.Clean(c.dir), chain: c.chain, restrictions: c.restrictions}
	flags, operands := setting.Flags(check.Program, check.Args)
	for _, flag := range flags {
		r.flags = append(r.flags, r.locate(flag))
	}
	r.flags = append(r.flags, r.flagsFrom(c.env)...)
	r.restrictions = slices.Concat(r.restrictions, r.restrictionsFrom(c.env))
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
	return fmt.Sprint(r.Name, r.Kind, r.dir, r.flags, r.paths, slices.Compact(restrictions))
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
