package setting

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// nearest returns the fact that decides a setting where fact applies.
func nearest(facts []Fact, fact Fact) (best Fact, found bool) {
	closeness := func(f Fact) int {
		score := len(f.dir)*2 + len(f.scope)*4096
		if f.isFlag == fact.isFlag {
			score++
		}
		return score
	}
	for _, f := range facts {
		if f.governs(fact) && (!f.tool.SideBySide || f.scope == fact.scope) && (!found || closeness(f) > closeness(best)) {
			best, found = f, true
		}
	}
	return best, found
}

// unset returns the value that a setting has when no fact gives one.
func unset(fact Fact, facts []Fact) string {
	fallback := fact.spec.fallback
	related := func(keep func(Fact) bool) []Fact {
		return where(facts, func(f Fact) bool { return f.tool.Name == fact.tool.Name && keep(f) })
	}
	if parent, follows := strings.CutPrefix(fallback, "@"); follows {
		leader, _ := nearest(related(func(f Fact) bool { return f.key == parent }), fact)
		// A shared configuration may well set the parent.
		if leader.tool == nil && len(related(func(f Fact) bool { return f.direction == preset && f.governs(fact) })) > 0 {
			return "true"
		}
		return leader.value
	}
	if value, withPreset := strings.CutPrefix(fallback, "+"); withPreset {
		if len(related(func(f Fact) bool { return f.direction == preset })) > 0 {
			return value
		}
		return ""
	}
	return fallback
}

func (d *diff) gainedValue(fact Fact, h history) []Loosening {
	previous, found := d.predecessor(fact, h)
	switch {
	case found && fact.looser(previous.value, fact.value) && !d.isExcused(fact) && !d.isRenamedRule(fact):
		return fact.loosening(previous.String(), fact.String(), "went from %s to %s", previous.value, cmp.Or(fact.value, "nothing"))
	case found || fact.computed:
		return nil
	}
	was := unset(fact, slices.Concat(d.before, d.aroundBefore))
	if was == "" && fact.direction == level {
		// Turning a rule off is pointless unless it was on.
		was = "suggestion"
	}
	if was == unknown || !fact.looser(was, fact.value) || d.isExcused(fact) || !d.wasInForce(fact) || d.comesWithNewRules(fact) {
		return nil
	}
	return fact.loosening(fact.subject()+": not set", fact.String(), "is now %s, which is looser than its default", cmp.Or(fact.value, "empty"))
}

// predecessor finds the value that fact takes over from: one in its place, one
// that moved, one that it overrides, or that of a tool that it replaces.
func (d *diff) predecessor(fact Fact, h history) (Fact, bool) {
	for _, matches := range []func(Fact) bool{
		func(f Fact) bool { return f.samePlace(fact) && f.Path == fact.Path },
		func(f Fact) bool { return f.samePlace(fact) },
		func(f Fact) bool { return d.sameScope(f, fact) && f.value == fact.value },
		func(f Fact) bool { return d.sameScope(f, fact) && !slices.ContainsFunc(h.after, f.samePlace) },
	} {
		if at := slices.IndexFunc(h.left, matches); at >= 0 {
			return h.left[at], true
		}
	}
	if d.isNewProject(fact.dir) {
		return d.broughtAlong(fact, h), true
	}
	if inherited, found := nearest(where(h.before, func(f Fact) bool { return d.ofFlags || !f.isFlag }), fact); found {
		return inherited, true
	}
	return nearest(where(d.lost, func(f Fact) bool {
		return path.Base(f.key) == path.Base(fact.key) && f.direction == fact.direction && f.tool.Does == fact.tool.Does && f.tool.Name != fact.tool.Name
	}), fact)
}

func (d *diff) lostValue(fact Fact, h history) []Loosening {
	if slices.ContainsFunc(h.arrived, func(f Fact) bool {
		// A value that arrived is judged on its own.
		return d.sameScope(fact, f) || (f.scope == "" && !fact.looser(fact.value, f.value))
	}) {
		return d.loweredByFlag(fact, h)
	}
	is := unset(fact, slices.Concat(d.after, d.aroundAfter))
	if inherited, found := nearest(h.after, fact); found {
		is = inherited.value
	} else if fact.direction != floor && d.gainedPreset(fact) {
		return nil
	}
	if is == unknown || !fact.looser(fact.value, is) || d.isSubsumed(fact) {
		return nil
	}
	if is == "" {
		return d.removed(fact, "was %s and is no longer set", fact.value)
	}
	return d.removed(fact, "was %s and now falls back to %s", fact.value, is)
}

// isSubsumed reports whether a lost switch is one that does nothing alone.
func (d *diff) isSubsumed(fact Fact) bool {
	if fact.key != "measure" && fact.key != "collectcoverage" && (fact.key != "enabled" || fact.tool.Does != "coverage") && fact.key != "coverage" {
		return false
	}
	// Measuring coverage is a check only when there is a floor.
	return !slices.ContainsFunc(slices.Concat(d.after, d.aroundAfter), func(f Fact) bool {
		return f.direction == floor && f.tool.Name == fact.tool.Name
	})
}

// removed reports a fact that is gone, and says so if its file is only overridden.
func (d *diff) removed(fact Fact, format string, values ...any) []Loosening {
	found := fact.loosening(fact.String(), fact.subject()+": not set", format, values...)
	if d.ofFlags || d.change.Touches(fact.Path) {
		return found
	}
	for _, name := range d.change.Paths {
		configures := func(h home) bool { return h.tool == fact.tool && h.holds(name) }
		if governedDir(name) == governedDir(fact.Path) && d.change.After.HasFile(name) && slices.ContainsFunc(homes(), configures) {
			found[0].Path, found[0].Line = name, 1
			found[0].Message += " The setting in " + fact.Path + " no longer applies."
			break
		}
	}
	return found
}
