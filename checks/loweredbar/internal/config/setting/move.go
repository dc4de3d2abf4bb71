package setting

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// This file holds the bar that a setting brings along when it moves to another
// package, to another tool or to a flag.

// origin returns the folder from which most of the code in a new folder came.
func (c *Comparison) origin(dir string) (from string, found bool) {
	if dir == "." || c.change.Before.Has(dir) {
		return "", false
	}
	isCode := func(name string) bool { return within(name, dir) && codeFile.MatchString(name) && !IsKnown(name) }
	moved := slices.DeleteFunc(slices.Sorted(maps.Keys(c.change.Renames)), func(name string) bool { return !isCode(c.change.Renames[name]) })
	all := slices.DeleteFunc(slices.Clone(c.change.Paths), func(name string) bool { return !isCode(name) })
	if len(moved) == 0 || 2*len(moved) < len(all) {
		return "", false
	}
	return path.Dir(moved[0]), true
}

func (c *Comparison) originOfProject(manifest string) (from string, found bool) {
	if !projectFile.MatchString(manifest) {
		return "", false
	}
	return c.origin(path.Dir(manifest))
}

// broughtAlong returns the value that held for a new package's code before it
// moved there, or else fact itself.
func (d *diff) broughtAlong(fact Fact, h history) Fact {
	earlier := fact
	if from, moved := d.origin(fact.dir); moved {
		earlier.dir = from
		if previous, found := nearest(h.before, earlier); found {
			return previous
		}
	}
	return fact
}

// loweredByFlag reports a value that left its file for a looser flag, which may
// be on a command that has no earlier self to be compared with.
func (d *diff) loweredByFlag(fact Fact, h history) []Loosening {
	arrived := where(h.arrived, func(f Fact) bool { return d.sameScope(fact, f) })
	if d.ofFlags || len(arrived) == 0 || slices.ContainsFunc(arrived, func(f Fact) bool {
		return !f.isFlag || f.computed || f.dir != fact.dir || !fact.looser(fact.value, f.value)
	}) {
		return nil
	}
	return arrived[0].loosening(fact.String(), arrived[0].String(), "went from %s to %s", fact.value, arrived[0].value)
}

// inheritance names the rules that a tool has in common with one that it replaces.
type inheritance struct{ From, Rules string }

// wasEnforcedByForerunner reports whether a new tool turns off a rule that the one before it enforced.
func (d *diff) wasEnforcedByForerunner(fact Fact) bool {
	inherits := fact.tool.Inherits
	if fact.direction != disable || fact.scope != "" || !matchesAny(inherits.Rules, fact.value) {
		return false
	}
	has := func(way direction, matches func(Fact) bool) bool {
		return slices.ContainsFunc(slices.Concat(d.before, d.aroundBefore), func(f Fact) bool {
			return f.tool.Name == inherits.From && f.direction == way && matches(f)
		})
	}
	return has(enable, func(f Fact) bool { return f.governs(fact) && ruleCovers(f.value, fact.value) }) &&
		!has(disable, func(f Fact) bool { return ruleCovers(f.value, fact.value) || ruleCovers(fact.value, f.value) }) &&
		!d.isConfigured(d.change.After, inherits.From)
}

// Enables reports whether a file turns on one of a program's rules after the change.
func (c *Comparison) Enables(program, rule, dir string) bool {
	c.load(dir)
	has := func(way direction) bool {
		return slices.ContainsFunc(c.after, func(f Fact) bool {
			return f.direction == way && f.scope == "" && f.tool.takesFlagsOf(program) && within(dir, f.dir) && ruleCovers(f.value, rule)
		})
	}
	return has(enable) && !has(disable)
}

// isDeniedInTable reports whether Cargo's table of lints now does what a lost -D flag did.
func (d *diff) isDeniedInTable(fact Fact) bool {
	return fact.key == "deny" && slices.ContainsFunc(slices.Concat(d.after, d.aroundAfter), func(f Fact) bool {
		lint := fact.value[strings.LastIndexByte(fact.value, ':')+1:]
		return f.tool.Name == fact.tool.Name && f.direction == level && f.key == fold(lint) && !f.looser("deny", f.value)
	})
}
