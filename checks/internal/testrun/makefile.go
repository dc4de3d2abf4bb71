package testrun

import (
	"path"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
)

// makefile is the plain part of a Makefile: variables and explicit rules. What
// it gets wrong shows when the tests do not run, and the command is then run
// whole.
type makefile struct {
	variables map[string]string
	exported  []string
	rules     map[string]*makeRule
	first     string
}

type makeRule struct {
	needs  []string
	recipe []string
}

var (
	makeAssignment = regexp.MustCompile(`^(export\s+)?(\w+)\s*(:{0,2}|\?|\+)=\s*([^#]*)`)
	makeTargets    = regexp.MustCompile(`^([^\s:=#][^:=#]*)::?([^=#;]*)(?:;([^#]*))?(?:#.*)?$`)
	makeReference  = regexp.MustCompile(`\$\$|\$[({]\w+[)}]|\$\(shell `)
)

func parseMakefile(text string) makefile {
	m := makefile{variables: map[string]string{"MAKE": "make", "CURDIR": "$$PWD"}, rules: map[string]*makeRule{}}
	var open *makeRule
	for line := range strings.SplitSeq(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "").Replace(text), "\n") {
		if recipe, ok := strings.CutPrefix(line, "\t"); ok && open != nil {
			open.recipe = append(open.recipe, recipe)
		} else if match := makeAssignment.FindStringSubmatch(line); match != nil {
			m.assign(match[2], match[3], strings.TrimSpace(match[4]))
			if match[1] != "" {
				m.exported = append(m.exported, match[2])
			}
		} else if match := makeTargets.FindStringSubmatch(line); match != nil {
			open = &makeRule{needs: strings.Fields(match[2]), recipe: []string{match[3]}}
			m.define(strings.Fields(match[1]), open)
		}
	}
	return m
}

func (m *makefile) assign(name, operator, value string) {
	switch old, isSet := m.variables[name]; {
	case operator == "+":
		m.variables[name] = old + " " + value
	case operator != "?" || !isSet:
		m.variables[name] = value
	}
}

func (m *makefile) define(targets []string, rule *makeRule) {
	for _, target := range targets {
		if earlier := m.rules[target]; earlier != nil && earlier != rule {
			rule.needs, rule.recipe = append(rule.needs, earlier.needs...), append(rule.recipe, earlier.recipe[1:]...)
		}
		m.rules[target] = rule
		if m.first == "" && !strings.HasPrefix(target, ".") {
			m.first = target
		}
	}
}

// expand turns a recipe into shell text. A variable that the Makefile does not
// set comes from the environment.
func (m *makefile) expand(text string) string {
	budget := maxCalls
	var expand func(string) string
	expand = func(text string) string {
		return makeReference.ReplaceAllStringFunc(text, func(reference string) string {
			switch reference {
			case "$$":
				return "$"
			case "$(shell ":
				return "$("
			}
			name := reference[2 : len(reference)-1]
			if value, ok := m.variables[name]; ok && budget > 0 {
				budget--
				return expand(value)
			}
			return "${" + name + "}"
		})
	}
	return expand(text)
}

func (d *discovery) make(call script.Call, depth int) bool {
	scope, args := call.Scope, call.Words[1:]
	for _, dir := range flagValues(args, "-C", "--directory") {
		scope = scope.Enter(dir)
	}
	content, err := d.source.Read(path.Join(scope.Dir, "Makefile"))
	if err != nil || scope.Dir == "" || hasFlag(args, "-f", "--file") {
		return false
	}
	m := parseMakefile(string(content))
	var targets []string
	for _, arg := range without(args, nil, []string{"-C", "--directory"}) {
		if name, value, ok := strings.Cut(arg.Value, "="); ok {
			m.variables[name] = value
		} else if !strings.HasPrefix(arg.Value, "-") {
			targets = append(targets, arg.Value)
		}
	}
	if len(targets) == 0 {
		targets = []string{m.first}
	}
	for _, name := range m.exported {
		scope = scope.With("export " + name + `="` + m.expand(m.variables[name]) + `"`)
	}
	d.makeTargets(&m, targets, scope, depth)
	return true
}

func (d *discovery) makeTargets(m *makefile, targets []string, scope script.Scope, depth int) {
	for _, target := range targets {
		rule := m.rules[target]
		if rule == nil {
			continue
		}
		delete(m.rules, target) // Make runs each target once.
		d.makeTargets(m, rule.needs, scope, depth)
		for _, line := range rule.recipe {
			d.script(strings.TrimLeft(m.expand(line), "@+- \t"), scope, depth)
		}
	}
}
