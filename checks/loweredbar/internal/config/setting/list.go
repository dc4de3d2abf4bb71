package setting

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var ruleCode = regexp.MustCompile(`^([A-Z]+)(\d*)$`)

var supersedes = map[string]string{"gofumpt": "gofmt", "goimports": "gofmt", "gci": "goimports"}

// recodedRules gives the rules that Ruff renamed their present codes.
var recodedRules = strings.NewReplacer("TCH", "TC", "TRIO", "ASYNC", "TRY302", "TRY203", "RUF025", "C420", "PLR1701", "SIM101")

// ruleCovers reports whether a rule, or a group of rules, takes in another.
func ruleCovers(group, rule string) bool {
	if strings.EqualFold(group, rule) || strings.EqualFold(group, "all") || group == "*" || supersedes[group] == rule {
		return true
	}
	group, rule = recodedRules.Replace(group), recodedRules.Replace(rule)
	g, r := ruleCode.FindStringSubmatch(group), ruleCode.FindStringSubmatch(rule)
	return g != nil && r != nil && (g[1] == r[1] || (g[1] == "PL" && strings.HasPrefix(r[1], "PL"))) && strings.HasPrefix(r[2], g[2])
}

// harmlessFilter holds the filters that leave out nothing that could be checked.
var harmlessFilter = regexp.MustCompile(`TYPE_CHECKING|pragma: no|__name__|NotImplemented|abstract|overload|Protocol|assert_never|__repr__|\.\.\.|\\\.\\\.|\\\.\{3\}|^(\.\*?|Test|\^Test|all|missing|none)$|\$[{A-Z]|Close\b|^fmt\.`)

func (d *diff) gainedExemption(fact Fact, h history) []Loosening {
	takesIn := func(f Fact) bool {
		switch fact.direction {
		case exclude:
			return (normalPath(f.value) != "" && Covers(f.value, fact.value)) || d.followsRename(f.value, fact.value)
		case disable:
			return ruleCovers(f.value, fact.value)
		default:
			return f.value == fact.value
		}
	}
	wasExempt := slices.ContainsFunc(h.before, func(f Fact) bool { return f.governs(fact) && takesIn(f) }) ||
		slices.ContainsFunc(h.left, func(f Fact) bool { return d.sameScope(f, fact) && takesIn(f) })
	if wasExempt || (d.isHarmless(fact) || d.isExcused(fact) || !d.wasInForce(fact)) && !d.wasEnforcedByForerunner(fact) {
		return nil
	}
	verb := map[direction]string{exclude: "now leaves out", disable: "now turns off", filter: "now has"}[fact.direction]
	return fact.loosening(listing(fact, h.before), listing(fact, h.after), "%s `%s`", verb, fact.value)
}

func (d *diff) isHarmless(fact Fact) bool {
	switch fact.direction {
	case exclude:
		return needsNoCheck(fact.tool.Does, fact.value) || d.isUntracked(fact) || d.belongsToNewRunner(fact) || d.isTakenUp(fact) || d.wasOff(fact) ||
			d.isNewProject(path.Join(fact.dir, normalPath(fact.value))) || d.comesWithNewRules(fact)
	case disable:
		return fact.tool.hasRetired(fact.value) || d.comesWithNewRules(fact)
	}
	if fact.key == "overrideini" {
		return !selectingOption.MatchString(fact.value)
	}
	return harmlessFilter.MatchString(fact.value) || d.comesWithNewRules(fact) || (fact.key == "x" && !checkTask.MatchString(fact.value))
}

var selectingOption = regexp.MustCompile(`^(addopts|testpaths|norecursedirs|python_\w+|filterwarnings)=|strict\w*=(?i:false|0)`)

var checkTask = regexp.MustCompile(`(?i)test|check|lint|detekt|verif|spotbugs|pmd|^B\d|^[A-Z]`)

const shownItems = 12

func listing(fact Fact, facts []Fact) string {
	var items []string
	for _, f := range where(facts, fact.samePlace) {
		items = append(items, f.value)
	}
	if len(items) > shownItems {
		others := slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == fact.value })
		if items = []string{"…"}; len(others) < len(where(facts, fact.samePlace)) {
			items = append(items, fact.value)
		}
	}
	return fact.subject() + ": [" + strings.Join(items, ", ") + "]"
}

// barItems says which items matter, in the lists that hold other things too.
var barItems = map[string]*regexp.Regexp{
	"arg": compilerWarning, "compilerargs": compilerWarning, "warningmode": regexp.MustCompile(`^fail$`),
	"profiles": regexp.MustCompile(`(?i)^(its?|.*(test|integration|cover|jacoco|check|lint|quality).*)$`),
	"tasks":    regexp.MustCompile(`(?i)verif|tests?$|check|lint|detekt|spotbugs`),
}

var compilerWarning = regexp.MustCompile(`^-(W|Xlint)`)

func (d *diff) lostRule(fact Fact, h history) []Loosening {
	setsBar := barItems[fact.key]
	takesIn := func(f Fact) bool {
		return ruleCovers(f.value, fact.value) && (setsBar == nil || setsBar.MatchString(f.value))
	}
	stays := slices.ContainsFunc(h.after, func(f Fact) bool { return f.governs(fact) && takesIn(f) }) || slices.ContainsFunc(h.arrived, takesIn)
	if stays || (setsBar != nil && !setsBar.MatchString(fact.value)) || fact.tool.hasRetired(fact.value) || d.leavesWithUpgrade(fact) || d.isDeniedInTable(fact) {
		return nil
	}
	found := d.removed(fact, "no longer has `%s`", fact.value)
	found[0].Before, found[0].After = listing(fact, h.before), listing(fact, h.after)
	return found
}

var (
	checkingPreset = regexp.MustCompile(`(?i)recommended|strict|\ball\b|airbnb|standard|core-web-vitals|type-?checked`)
	presetGrades   = []*regexp.Regexp{regexp.MustCompile(`(?i)strict|\ball\b`), regexp.MustCompile(`(?i)type-?check`)}
)

func (d *diff) lostPreset(fact Fact, h history) []Loosening {
	if !checkingPreset.MatchString(fact.value) || strings.Contains(fact.value, "prettier") {
		return nil
	}
	replaced := len(h.arrived) > 0 || (fact.tool.Name == "TypeScript" && len(d.arrivals(fact)) > 0)
	for _, grade := range presetGrades {
		if len(h.arrived) > 0 && grade.MatchString(fact.value) && !slices.ContainsFunc(h.after, func(f Fact) bool { return grade.MatchString(f.value) }) {
			replaced = false
		}
	}
	if replaced || slices.ContainsFunc(h.after, func(f Fact) bool { return f.governs(fact) && f.value == fact.value }) {
		return nil
	}
	return d.removed(fact, "no longer has `%s`", fact.value)
}

// selection returns the paths that are selected where fact applies. Paths on a
// command line replace those in a file.
func (d *diff) selection(fact Fact, facts []Fact) []Fact {
	facts = where(facts, func(f Fact) bool { return f.governs(fact) && (d.ofFlags || !f.isFlag) })
	if flags := where(facts, func(f Fact) bool { return f.isFlag }); len(flags) > 0 {
		return flags
	}
	if own := where(facts, fact.samePlace); len(own) > 0 {
		return own
	}
	return facts
}

func (d *diff) lostPath(fact Fact, h history) []Loosening {
	selected := d.selection(fact, h.after)
	if len(selected) == 0 || coveredBy(selected, fact.value) || needsNoCheck(fact.tool.Does, fact.value) {
		return nil
	}
	if fact.tool.Name == "TypeScript" && fact.name == "files" && !d.change.Before.HasFile(path.Join(path.Dir(fact.Path), fact.value)) {
		return nil // This list takes no folder or pattern, so the entry chose nothing.
	}
	// The files tell what a pattern means. Without any, its text must.
	matched := d.matching(fact)
	dropped := slices.IndexFunc(matched, func(name string) bool {
		return d.change.After.Has(path.Join(fact.dir, name)) && !coveredBy(selected, name)
	})
	if dropped < 0 && (len(matched) > 0 || d.matchesNothing(fact) || isRespelling(fact, h.arrived)) {
		return nil
	}
	at := fact
	if len(h.gained) > 0 {
		at.Path, at.Line = h.gained[0].Path, h.gained[0].Line
	}
	return at.loosening(listing(fact, h.before), listing(fact, h.after), "no longer takes in all of `%s`", fact.value)
}

// matchesNothing reports whether a pattern is stale: the tree has files for the
// tool, and the pattern took in none of them.
func (d *diff) matchesNothing(fact Fact) bool {
	return len(d.checkable(fact.dir, fact.tool.Does)) > minEvidence
}

// minEvidence is how many files it takes for a missing one to mean something.
const minEvidence = 5

var literalPart = regexp.MustCompile(`^[^*?{(\[]*`)

func depth(pattern string) int {
	return len(strings.FieldsFunc(literalPart.FindString(normalPath(pattern)), func(c rune) bool { return c == '/' }))
}

// isRespelling reports whether "everything" became the usual top folders.
func isRespelling(fact Fact, arrived []Fact) bool {
	return normalPath(fact.value) == "" && fact.tool.Name != "go test" &&
		slices.ContainsFunc(arrived, func(f Fact) bool { return depth(f.value) <= 1 && sourcePath.MatchString(normalPath(f.value)) })
}

// gainedSelection judges a list of paths where there was none, which meant all.
func (d *diff) gainedSelection(fact Fact, h history) []Loosening {
	selected, was := d.selection(fact, h.after), d.selection(fact, h.before)
	overrides := d.ofFlags && len(was) > 0 && !was[0].isFlag
	if (len(was) > 0 && !overrides) || len(selected) == 0 || selected[0].value != fact.value || len(h.left) > 0 {
		return nil
	}
	files := d.checkable(fact.dir, fact.tool.Does)
	top, _, _ := strings.Cut(normalPath(fact.value), "/")
	narrower := slices.ContainsFunc(files, func(name string) bool {
		wasChecked := (fact.tool.Does == "test" || strings.HasPrefix(name, top+"/")) && (!overrides || coveredBy(was, name))
		return wasChecked && depth(fact.value) > 0 && !coveredBy(selected, name) && d.change.After.Has(path.Join(fact.dir, name))
	})
	if len(files) == 0 || !slices.ContainsFunc(files, func(name string) bool { return coveredBy(selected, name) }) {
		narrower = !slices.ContainsFunc(selected, func(f Fact) bool {
			return depth(f.value) == 0 || (depth(f.value) == 1 && (!fact.isFlag || fact.tool.Does != "test" || sourcePath.MatchString(normalPath(f.value))))
		})
	}
	if !narrower || !d.wasInForce(fact) {
		return nil
	}
	return fact.loosening(fact.subject()+": not set", listing(fact, h.after), "now takes in only `%s`", fact.value)
}
