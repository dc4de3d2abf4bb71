package setting

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// newRules says how a tool comes by rules that a project did not ask for.
type newRules struct {
	// Established are rules that no upgrade of today brings.
	Established string
	// Major says that only a major version turns new rules on.
	Major bool
	// Switch turns new rules on, and each of Off turns unnamed rules off. All are key=value.
	Switch, Off string
	// OptIn, if given, are the only rules that are off by default.
	OptIn string `yaml:"optIn"`
}

func matchesAny(patterns, rule string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, rule) })
}

// rule is the name of the rule that a fact is about.
func (f Fact) rule() string {
	if f.direction == disable {
		return f.value
	}
	name, _, _ := strings.Cut(f.name, " ")
	return name
}

// mayBeNew reports whether nothing shows the base to have had a fact's rule.
func (d *diff) mayBeNew(fact Fact) bool {
	return fact.tool.NewRules != nil && !strings.HasPrefix(fact.spec.fallback, "+") &&
		!matchesAny(fact.tool.NewRules.Established, fact.rule()) && !d.change.Before.Holds(fact.rule())
}

// declinesANewRule reports whether a fact only holds back a rule that the same
// change brings in: by an upgrade, by the switch for new rules, or by name.
func (d *diff) declinesANewRule(fact Fact) bool {
	if fact.tool.NewRules == nil {
		return false
	}
	wereOff := !fact.tool.switchIsOn(d.before)
	isNamed := slices.ContainsFunc(d.arrivals(fact), func(f Fact) bool {
		return fact.direction == exclude && f.direction == level && f.rule() == fact.rule() && f.value == "true"
	})
	return (wereOff && (isNamed || fact.tool.switchIsOn(d.after)) || fact.direction != exclude && d.isUpgraded(fact)) && d.mayBeNew(fact)
}

var singleCode = regexp.MustCompile(`^[A-Z]+\d{3,}$`)

// leavesWithUpgrade reports whether a little-known code is dropped beside an
// upgrade of its tool. Upgrades renumber and remove such codes.
func (d *diff) leavesWithUpgrade(fact Fact) bool {
	rules := fact.tool.NewRules
	return rules != nil && singleCode.MatchString(fact.value) && !matchesAny(rules.Established, fact.value) && d.isUpgraded(fact)
}

func (t *tool) switchIsOn(facts []Fact) bool {
	return t.NewRules != nil && slices.ContainsFunc(facts, func(f Fact) bool { return f.tool == t && f.name+"="+f.value == t.NewRules.Switch })
}

// staysOn reports whether a rule that is no longer turned on by name is on anyway.
func (d *diff) staysOn(fact Fact) bool {
	rules := fact.tool.NewRules
	if rules == nil || rules.OptIn == "" || fact.direction != level || fact.value != "true" || matchesAny(rules.OptIn, fact.rule()) {
		return false
	}
	return !slices.ContainsFunc(d.after, func(f Fact) bool { return f.tool == fact.tool && matchesAny(rules.Off, f.name+"="+f.value) })
}

// wasOff reports whether a fact exempts some paths from a rule that applied to none.
func (d *diff) wasOff(fact Fact) bool {
	return slices.ContainsFunc(d.before, func(f Fact) bool {
		return f.tool == fact.tool && f.direction == level && f.governs(fact) && f.rule() == fact.rule() && f.value == "false"
	})
}

// isUpgraded reports whether the change raises the version of what provides a fact's rule.
func (d *diff) isUpgraded(fact Fact) bool {
	provider := regexp.QuoteMeta(fact.tool.words()[0]) + `(?:-(?:pre-commit|action|[a-z]+['"(, ]))?`
	if fact.tool.Name == "ESLint" {
		provider = `["/](?:eslint|js)"`
		if plugin, _, ok := strings.Cut(strings.TrimPrefix(fact.rule(), "@"), "/"); ok {
			provider = regexp.QuoteMeta(plugin) + `(?:/eslint-plugin[\w-]*)?"`
		}
	}
	// The version follows the name, on its line or under a key for it just below.
	pinned := provider + `(?:[^\w\n]{1,8}v?|(?:[^\n]*\n){1,3}?\s*(?:rev|version)\W{1,5}v?)`
	variable := strings.ToUpper(strings.ReplaceAll(fact.tool.words()[0], "-", "_")) + `_\w*VERSION[^\d\n]{1,12}`
	pattern := regexp.MustCompile(`(?:` + pinned + `|` + variable + `)(\d+)\.(\d+)(?:\.(\d+))?`)
	return slices.ContainsFunc(d.change.Paths, func(name string) bool {
		if !revision.IsManifest(name) && path.Ext(name) != ".lock" && !codeFile.MatchString(name) {
			return false
		}
		was, is := highestVersion(pattern, d.change.Before.Peek(name)), highestVersion(pattern, d.change.After.Peek(name))
		if was != nil && is != nil && fact.direction != enable {
			// A patch release turns nothing on, though it may renumber a rule in preview.
			was, is = was[:2], is[:2]
		}
		return was != nil && slices.Compare(is, was) > 0 && (!fact.tool.NewRules.Major || is[0] > was[0] || was[0] == 0)
	})
}

func highestVersion(pattern *regexp.Regexp, text string) (highest []int) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		major, _ := strconv.Atoi(match[1]) // Too many digits give the largest number.
		minor, _ := strconv.Atoi(match[2])
		patch, _ := strconv.Atoi(match[3])
		if version := []int{major, minor, patch}; slices.Compare(version, highest) > 0 {
			highest = version
		}
	}
	return highest
}
