package pipeline

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/setting"
)

var lesserName = regexp.MustCompile(`(?i)(unit|fast|quick|smoke|short|changed|staged|lite|minimal|subset|only)`)

// isReplaced reports whether another program now does a check's work.
func (m *matcher) isReplaced(before run) bool {
	holds := func(r run) bool {
		_, restricted := newRestriction(before, r)
		return !restricted
	}
	if slices.ContainsFunc(slices.Concat(m.own, m.fresh), func(r run) bool {
		return holds(r) && r.dir == before.dir && slices.ContainsFunc(r.Covers, func(name string) bool {
			matched, _ := path.Match(name, before.Name)
			return matched && (before.Kind == command.Test) == (r.Kind == command.Test)
		})
	}) && !slices.ContainsFunc(m.own, func(r run) bool { return r.Name == before.Name }) {
		return true
	}
	if before.Rule != "" && slices.ContainsFunc(m.own, func(r run) bool {
		return holds(r) && r.dir == before.dir && m.settings.Enables(r.Program, before.Rule, r.dir)
	}) {
		return true
	}
	var replacements []run
	for _, r := range m.fresh {
		isNew := !slices.ContainsFunc(m.before.entries[m.entry], func(old run) bool {
			// A script that cannot be read may well have run a program that other jobs run too.
			return old.Name == r.Name && old.dir == r.dir && (!before.Guessed || !m.succeeds(before, r) || old.origin == r.origin)
		})
		if isNew && r.Name != before.Name && holds(r) && standsFor(r, before) {
			replacements = append(replacements, r)
		}
	}
	// `test` that becomes `test:unit` alone is a part of what it was.
	return len(replacements) > 1 || (len(replacements) == 1 && (!lesserName.MatchString(replacements[0].Name) || lesserName.MatchString(before.Name)))
}

// succeeds reports whether a run is in the same job as another, or in a new
// one that comes as that job goes and is no third job under a new name.
func (m *matcher) succeeds(before, after run) bool {
	return after.origin == before.origin || !m.remains(before.origin) &&
		!slices.ContainsFunc(m.before.entries[m.entry], func(r run) bool { return r.origin == after.origin }) &&
		!slices.ContainsFunc(m.before.entries[m.entry], func(r run) bool { return r.signature == after.signature && !m.remains(r.origin) })
}

func (m *matcher) remains(origin string) bool {
	return slices.ContainsFunc(m.own, func(r run) bool { return r.origin == origin })
}

func standsFor(after, before run) bool {
	switch {
	case before.Kind == command.Gate || before.Kind == awaited || after.Kind == awaited:
		return false
	case after.Kind == command.Build:
		// A shared `build` or `go` workflow is a project's whole pipeline.
		return after.Remote
	case after.Kind == command.Any || before.Kind == command.Any:
		return true
	case before.Kind == command.Format:
		return after.Kind == command.Format || after.Kind == command.Lint
	}
	return after.Kind == before.Kind || (before.Kind == command.Coverage && after.Guessed && after.Kind == command.Test)
}

var filterNoise = regexp.MustCompile(`^(not |!|~)|/(\.\.\.|\*+)?$`)

// isSplit reports whether several runs now share the work of one.
func (m *matcher) isSplit(before run, successors []run) bool {
	parts := slices.DeleteFunc(slices.Clone(successors), func(r run) bool {
		_, restricted := newRestriction(before, r)
		return restricted || !m.isFresh(r)
	})
	parts = distinctBySignature(parts)
	if len(parts) < 2 {
		return false
	}
	whole := parts[0]
	whole.paths = nil
	for _, part := range parts {
		whole.paths = append(whole.paths, part.paths...)
	}
	if slices.ContainsFunc(parts, func(r run) bool { return len(r.paths) == 0 }) {
		whole.paths = nil
	}
	for _, l := range m.settings.Flags(rebased(before, whole.dir), slices.Concat(whole.flags, whole.paths)) {
		// What one part leaves out or picks, another must name too. A flag that
		// one part lacks may be on another.
		item := filterNoise.ReplaceAllString(l.Item, "")
		takenUp := slices.ContainsFunc(parts[1:], func(r run) bool {
			if item == "" {
				return !slices.ContainsFunc(m.weaker(before, r), func(other setting.Loosening) bool { return other.Subject == l.Subject })
			}
			return strings.Contains(strings.Join(r.Args, " "), item) != (l.Subject == "paths") ||
				(l.Subject != "paths" && len(r.flags) == len(whole.flags) && fmt.Sprint(r.flags) != fmt.Sprint(whole.flags))
		})
		if !takenUp || (l.Subject == "paths" && m.settings.HasFiles(before.dir)) {
			return false
		}
	}
	return true
}

func distinctBySignature(runs []run) []run {
	seen := map[string]bool{}
	return slices.DeleteFunc(runs, func(r run) bool {
		repeated := seen[r.signature]
		seen[r.signature] = true
		return repeated
	})
}

// onlyMeasures reports whether a coverage tool has no floor to enforce.
func (m *matcher) onlyMeasures(r run) bool {
	return (r.Name == "nyc" || r.Name == "coverage") && !slices.ContainsFunc(r.flags, setting.Fact.IsCoverageFloor) &&
		!m.settings.KeepsFloor(r.Program, r.dir)
}

// floorMoved reports whether the test runner now enforces the floor that a
// coverage tool did, and whether the floor fell on the way.
func (m *matcher) floorMoved(before run) (lowered []setting.Loosening, moved bool) {
	for _, r := range m.own {
		_, restricted := newRestriction(before, r)
		measures := slices.ContainsFunc(r.Args, func(arg string) bool { return strings.HasPrefix(arg, "--cov") })
		if before.Kind != command.Coverage || r.Kind != command.Test || restricted {
			continue
		}
		if m.settings.GainsFloor() && !m.settings.KeepsFloor(before.Program, before.dir) {
			return nil, true
		}
		if measures {
			return slices.DeleteFunc(m.settings.Flags(before.flags, r.flags), func(l setting.Loosening) bool { return !l.IsLimit }), true
		}
	}
	return nil, false
}

// isDeniedByLinter reports whether a warning that Rust's tests or build no longer deny still fails Clippy.
func (m *matcher) isDeniedByLinter(before run, l setting.Loosening) bool {
	return (before.Program == "cargo-test" || before.Program == "cargo-build") && l.Item != "" && slices.ContainsFunc(m.own, func(r run) bool {
		_, restricted := newRestriction(before, r)
		return !restricted && (r.Program == "cargo-clippy" || r.Program == "cargo-check") &&
			slices.ContainsFunc(r.flags, func(f setting.Fact) bool { return f.Denies(l.Item) })
	})
}

// floorsTakenOver returns the floors of a new coverage step that follows tests which enforced their own.
func (m *matcher) floorsTakenOver(before, after run) []setting.Fact {
	if before.Kind != command.Test || !slices.ContainsFunc(before.flags, setting.Fact.IsCoverageFloor) || slices.ContainsFunc(after.flags, setting.Fact.IsCoverageFloor) {
		return nil
	}
	var floors []setting.Fact
	for _, r := range m.fresh {
		if _, restricted := newRestriction(before, r); r.Kind == command.Coverage && r.dir == after.dir && !restricted {
			floors = append(floors, slices.DeleteFunc(slices.Clone(r.flags), func(f setting.Fact) bool { return !f.IsCoverageFloor() })...)
		}
	}
	return floors
}
