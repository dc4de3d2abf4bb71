package setting

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// maxPairs bounds the changed values of one setting, times all its values.
const maxPairs = 2_000_000

// Loosening is one setting that got looser.
type Loosening struct {
	// IsLimit says that the setting is a number.
	IsLimit bool
	Path    string
	Line    int

	Subject, Message, Before, After string
	// Item is the path, rule or filter that a list gained or lost.
	Item string
}

// Comparison holds the settings on both sides of a change.
type Comparison struct {
	change        *revision.Change
	folders       map[string]bool
	before, after []Fact
	inUse         map[string]bool
	files         map[fileQuery][]string
	err           error
}

// Compare reads the settings in and above each folder where a known file changed.
func Compare(change *revision.Change) *Comparison {
	c := &Comparison{change: change, folders: map[string]bool{}, inUse: map[string]bool{}, files: map[fileQuery][]string{}}
	for _, name := range change.Paths {
		if MayMatter(name) {
			c.load(path.Dir(name))
		}
		if from, moved := c.originOfProject(name); moved {
			c.load(from)
		}
	}
	return c
}

// MayMatter reports whether a file can hold known settings.
func MayMatter(name string) bool { return IsKnown(name) || isSharedConfig(name) }

// isSharedConfig guesses at the files that known ones import or extend.
func isSharedConfig(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{".json", ".js", ".cjs", ".mjs", ".ts", ".yml", ".yaml", ".toml", ".neon"}, path.Ext(name)) &&
		slices.ContainsFunc([]string{"config", "threshold", "eslint", "coverage", "jest", "vitest", "rules", "rubocop", "ruff", "phpstan"},
			func(word string) bool { return strings.Contains(name, word) })
}

func (c *Comparison) load(dir string) {
	for ; !c.folders[dir]; dir = path.Dir(dir) {
		c.folders[dir] = true
		before, after := readFolder(c.change.Before, dir), readFolder(c.change.After, dir)
		// An unreadable file is reported as that, and not as each of its settings.
		unreadable := func(f Fact) bool {
			return c.change.Before.Unreadable[f.Path] != nil || c.change.After.Unreadable[f.Path] != nil
		}
		c.before = append(c.before, slices.DeleteFunc(before, unreadable)...)
		c.after = append(c.after, slices.DeleteFunc(after, unreadable)...)
	}
}

// Files returns what got looser in configuration files. The flags of the
// project's commands count as places that a setting may move to or from.
func (c *Comparison) Files(flagsBefore, flagsAfter []Fact) []Loosening {
	d := &diff{Comparison: c, before: c.before, after: c.after, aroundBefore: flagsBefore, aroundAfter: flagsAfter}
	return d.run()
}

// Flags returns what is looser in one command's flags than in another's.
func (c *Comparison) Flags(before, after []Fact) []Loosening {
	for _, fact := range slices.Concat(before, after) {
		c.load(fact.dir)
	}
	d := &diff{Comparison: c, before: before, after: after, aroundBefore: c.before, aroundAfter: c.after, ofFlags: true}
	return append(d.run(), c.otherFile(before, after)...)
}

// Err says that some setting had too many values to compare.
func (c *Comparison) Err() error { return c.err }

// diff compares two sets of facts. The facts around them apply as well, but
// are not themselves judged.
type diff struct {
	*Comparison
	before, after, aroundBefore, aroundAfter []Fact
	// lost and gained are the judged facts that only one side has.
	lost, gained []Fact
	ofFlags      bool
}

// history is what is known of one setting.
type history struct {
	// before and after include the facts around.
	before, after []Fact
	// lost and gained are the judged facts that only one side has.
	lost, gained []Fact
	// left and arrived are the same, with the facts around.
	left, arrived []Fact
}

func group(facts []Fact) map[string][]Fact {
	groups := map[string][]Fact{}
	for _, f := range facts {
		id := f.tool.Name + separator + f.key + separator + string(f.direction)
		groups[id] = append(groups[id], f)
	}
	return groups
}

// subtract removes one fact of a for each equal fact of b.
func subtract(a, b []Fact) []Fact {
	identity := func(f Fact) [5]string { return [5]string{f.tool.Name, f.key, f.dir, f.scope, f.value} }
	counts := map[[5]string]int{}
	for _, f := range b {
		counts[identity(f)]++
	}
	return where(a, func(f Fact) bool {
		counts[identity(f)]--
		return counts[identity(f)] < 0
	})
}

func (d *diff) run() []Loosening {
	d.lost, d.gained = subtract(d.before, d.after), subtract(d.after, d.before)
	before, after := group(d.before), group(d.after)
	aroundBefore, aroundAfter := group(d.aroundBefore), group(d.aroundAfter)
	var found []Loosening
	for _, id := range slices.Sorted(maps.Keys(group(slices.Concat(d.before, d.after)))) {
		h := history{
			before: slices.Concat(before[id], aroundBefore[id]), after: slices.Concat(after[id], aroundAfter[id]),
			lost: subtract(before[id], after[id]), gained: subtract(after[id], before[id]),
		}
		if changed := slices.Concat(h.gained, h.lost); len(changed)*(len(h.before)+len(h.after)) > maxPairs {
			d.err = fmt.Errorf("%s changes %d values of %s, too many to compare; split the change, or list the file under `ignore:`",
				changed[0].Path, len(changed), changed[0].name)
			continue
		}
		h.left, h.arrived = subtract(h.before, h.after), subtract(h.after, h.before)
		for _, fact := range h.gained {
			found = append(found, d.judgeGained(fact, h)...)
		}
		for _, fact := range h.lost {
			if l := d.judgeLost(fact, h); l != nil && !d.wentWithItsSubject(fact) {
				found = append(found, l...)
			}
		}
	}
	return found
}

func (d *diff) judgeGained(fact Fact, h history) []Loosening {
	switch fact.direction {
	case exclude, disable, filter:
		return d.gainedExemption(fact, h)
	case include:
		return d.gainedSelection(fact, h)
	case enable, preset, file:
		return nil
	default:
		return d.gainedValue(fact, h)
	}
}

func (d *diff) judgeLost(fact Fact, h history) []Loosening {
	switch fact.direction {
	case exclude, disable, filter, file:
		return nil
	case include:
		return d.lostPath(fact, h)
	case enable:
		return d.lostRule(fact, h)
	case preset:
		return d.lostPreset(fact, h)
	default:
		return d.lostValue(fact, h)
	}
}

func (f Fact) loosening(before, after, format string, values ...any) []Loosening {
	l := Loosening{
		IsLimit: f.direction.isNumber(), Path: f.Path, Line: f.Line, Subject: f.subject(), Before: before, After: after,
		Message: fmt.Sprintf("%s: `%s` %s.", f.tool.Name, f.subject(), fmt.Sprintf(format, values...)),
	}
	if !f.direction.isScalar() {
		l.Item = f.value
	}
	return []Loosening{l}
}
