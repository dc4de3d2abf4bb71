package setting

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// This file holds what the rest of a change says about one fact: the honest
// reasons for which a setting appears or goes.

var projectFile = regexp.MustCompile(`(^|/)(package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|composer\.json|Gemfile|[^/]+\.csproj)$`)

// isNewProject reports whether dir is a new package, which has no bar yet.
func (d *diff) isNewProject(dir string) bool {
	if isVariant(dir) {
		return !d.change.Before.Has(dir)
	}
	for ; dir != "." && dir != "/" && !d.change.Before.Has(dir); dir = path.Dir(dir) {
		if slices.ContainsFunc(d.change.After.List(dir), projectFile.MatchString) {
			return true
		}
	}
	return false
}

// wasInForce reports whether the base already used the fact's tool there.
func (d *diff) wasInForce(fact Fact) bool {
	if d.ofFlags {
		return true
	}
	if d.isNewProject(fact.dir) {
		return false
	}
	name := fact.tool.Name
	if _, known := d.inUse[name]; !known {
		d.inUse[name] = d.isConfigured(d.change.Before, name) || d.change.Before.Mentions(fact.tool.words())
	}
	return d.inUse[name] || d.excludesOwnTests(fact)
}

// excludesOwnTests reports whether a runner leaves out a test of the base that
// names it. A runner needs no configuration to be in use.
func (d *diff) excludesOwnTests(fact Fact) bool {
	return fact.tool.Does == "test" && fact.direction == exclude && slices.ContainsFunc(d.change.Before.Paths(), func(name string) bool {
		return within(name, fact.dir) && testFile.MatchString(name) && Covers(fact.value, name) &&
			strings.Contains(d.change.Before.Peek(name), strings.ToLower(fact.tool.Name))
	})
}

// isConfigured reports whether a side has settings for a tool in the folders read.
func (d *diff) isConfigured(side *revision.Side, toolName string) bool {
	for dir := range d.folders {
		for _, name := range side.List(dir) {
			for _, h := range homes() {
				if h.tool.Name != toolName || !h.holds(name) {
					continue
				}
				if _, mounted := h.read(side, name, 0); mounted || h.owns(name) {
					return true
				}
			}
		}
	}
	return false
}

// isExcused reports whether a setting is retired, or applies only to files that
// need no check.
func (d *diff) isExcused(fact Fact) bool {
	scope, _, _ := strings.Cut(fact.scope, " ")
	if fact.direction == level && fact.tool.hasRetired(fact.name) {
		return true
	}
	if fact.tool.Does == "size" || fact.tool.Name == "pre-commit" {
		return false
	}
	return needsNoCheck(fact.tool.Does, scope) || (fact.dir != "." && needsNoCheck("lint", strings.TrimSuffix(fact.dir, path.Ext(fact.dir))))
}

// sameScope reports whether after applies to what before did, moved or not.
func (d *diff) sameScope(before, after Fact) bool {
	return before.scope == after.scope || (before.scope != "" && after.scope != "" && d.followsRename(before.scope, after.scope))
}

// followsRename reports whether a pattern changed only to keep up with a move.
func (d *diff) followsRename(before, after string) bool {
	for from, to := range d.change.Renames {
		if Covers(before, from) && !Covers(before, to) && Covers(after, to) && depth(after) >= depth(before) {
			return true
		}
	}
	return false
}

// isUntracked reports whether git already ignored what a fact excludes.
func (d *diff) isUntracked(fact Fact) bool {
	name := normalPath(fact.value)
	for _, ignoreFile := range []string{".gitignore", path.Join(fact.dir, ".gitignore")} {
		for _, line := range strings.Fields(d.change.After.Peek(ignoreFile)) {
			if name != "" && normalPath(line) == name {
				return !slices.ContainsFunc(d.change.After.Paths(), func(file string) bool { return Covers(name, file) })
			}
		}
	}
	return false
}

// belongsToNewRunner reports whether a runner leaves out browser tests that it
// never ran, since they come with the change.
func (d *diff) belongsToNewRunner(fact Fact) bool {
	matches := func(name string) bool { return Covers(fact.value, name) }
	return browserTest.MatchString(normalPath(fact.value)) &&
		slices.ContainsFunc(d.change.Paths, matches) && !slices.ContainsFunc(d.change.Before.Paths(), matches)
}

// isTakenUp reports whether a new task now runs the very tests that one leaves out.
func (d *diff) isTakenUp(fact Fact) bool {
	if fact.tool.Name != "Gradle" {
		return false
	}
	included := regexp.MustCompile(`\binclude\W{1,8}` + regexp.QuoteMeta(fact.value) + `['"]`)
	return included.MatchString(d.change.After.Peek(fact.Path)) && !included.MatchString(d.change.Before.Peek(fact.Path))
}

func (d *diff) arrivals(fact Fact) []Fact {
	return where(d.gained, func(f Fact) bool { return f.tool.Name == fact.tool.Name })
}

func (d *diff) gainedPreset(fact Fact) bool {
	return slices.ContainsFunc(d.arrivals(fact), func(f Fact) bool { return f.direction == preset && !strings.Contains(f.value, "prettier") })
}

// comesWithNewRules reports whether an exemption only trims what the same
// change turns on.
func (d *diff) comesWithNewRules(fact Fact) bool {
	arrivals := d.arrivals(fact)
	linter, _, _ := strings.Cut(fact.name, " ")
	if slices.ContainsFunc(arrivals, func(f Fact) bool { return f.direction == enable && f.value == linter }) {
		return true
	}
	if (fact.direction == level || fact.direction == disable || fact.direction == exclude) && d.declinesANewRule(fact) {
		return true
	}
	switch fact.direction {
	case disable:
		selects := func(f Fact) bool {
			return f.direction == enable && f.tool.Name == fact.tool.Name && ruleCovers(f.value, fact.value)
		}
		return slices.ContainsFunc(arrivals, selects) && !slices.ContainsFunc(d.before, selects)
	case exclude:
		// The exclusions of a new pre-commit hook or of a new block of rules.
		return fact.scope != "" && fact.tool.Name == "pre-commit" && !strings.Contains(d.change.Before.Text(fact.Path), fact.scope)
	case level:
		return d.gainedPreset(fact) || d.isRenamedRule(fact)
	case ceiling:
		// Ruff's limits belong to these two families of rules.
		return slices.ContainsFunc(arrivals, func(f Fact) bool {
			return f.direction == enable && (strings.HasPrefix(f.value, "C9") || strings.HasPrefix(f.value, "PL"))
		})
	}
	return false
}

// isRenamedRule reports whether a plugin's rule of the same name, or its plural, takes over.
func (d *diff) isRenamedRule(fact Fact) bool {
	singular := func(key string) string { return strings.TrimSuffix(path.Base(key), "s") }
	return fact.direction == level && slices.ContainsFunc(d.arrivals(fact), func(f Fact) bool {
		return f.direction == level && f.key != fact.key && singular(f.key) == singular(fact.key) && !f.looser("warn", f.value)
	})
}

// wentWithItsSubject reports whether a lost fact has nothing left to apply to,
// or its tool was replaced.
func (d *diff) wentWithItsSubject(fact Fact) bool {
	if d.ofFlags {
		return false
	}
	if !d.change.After.Has(fact.dir) || d.isExcused(fact) || d.isRenamedRule(fact) || d.staysOn(fact) {
		return true
	}
	matches := func(name string) bool { return Covers(fact.scope, name) }
	if fact.scope != "" && slices.ContainsFunc(d.change.Paths, matches) && !slices.ContainsFunc(d.change.After.Paths(), matches) {
		return true
	}
	return !d.isConfigured(d.change.After, fact.tool.Name) && (fact.spec == assumedSpec || d.wasReplaced(fact))
}

var toolName = regexp.MustCompile(`[\w-]+`)

// wasReplaced reports whether the change brings in, or adds to, another tool
// that does the same. A floor on coverage must come along.
func (d *diff) wasReplaced(fact Fact) bool {
	isRival := func(t *tool) bool { return t.Does == fact.tool.Does && t.Name != fact.tool.Name }
	arrivals := subtract(slices.Concat(d.after, d.aroundAfter), slices.Concat(d.before, d.aroundBefore))
	needsFloor := fact.direction == floor && fact.tool.Does == "coverage"
	if slices.ContainsFunc(arrivals, func(f Fact) bool { return isRival(f.tool) && (!needsFloor || f.direction == floor) }) {
		return true
	}
	for _, name := range d.change.Paths {
		if needsFloor || (!revision.IsManifest(name) && !IsKnown(name)) {
			continue
		}
		before, after := d.change.Before.Peek(name), d.change.After.Peek(name)
		if before == "" {
			after += " " + name
		}
		was, is := toolName.FindAllString(before, -1), toolName.FindAllString(after, -1)
		isNew := func(word string) bool { return slices.Contains(is, word) && !slices.Contains(was, word) }
		if slices.ContainsFunc(tools(), func(t *tool) bool { return isRival(t) && isNew(t.words()[0]) }) {
			return true
		}
	}
	return false
}

// HasFiles reports whether the base has tests in a folder, by which a choice of
// paths can be judged.
func (c *Comparison) HasFiles(dir string) bool {
	return len(c.checkable(dir, "test")) > 0
}

// IsCoverageFloor reports whether a fact makes low coverage a failure.
func (f Fact) IsCoverageFloor() bool {
	return f.tool.Does == "coverage" && (f.direction == floor || f.key == "100" || f.key == "checkcoverage")
}

// KeepsFloor reports whether a file still gives a program a floor on coverage.
func (c *Comparison) KeepsFloor(program, dir string) bool {
	c.load(dir)
	return slices.ContainsFunc(c.after, func(f Fact) bool { return f.IsCoverageFloor() && f.tool.takesFlagsOf(program) && within(dir, f.dir) })
}

// GainsFloor reports whether the change puts a floor on coverage into a file.
func (c *Comparison) GainsFloor() bool {
	return slices.ContainsFunc(subtract(c.after, c.before), Fact.IsCoverageFloor)
}
