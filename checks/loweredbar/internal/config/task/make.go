package task

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/script"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

type rule struct {
	prerequisites []Place
	recipe        []Step
}

// makefile reads the part of make's language, and of just's, that says what
// each target runs. It takes both branches of a conditional.
type makefile struct {
	side      *revision.Side
	runner    string
	dir       string
	variables map[string]Place
	rules     map[string]*rule
	order     []string
	files     int
}

func makeTargets(side *revision.Side, name string, variables []string) []Task {
	return readRules(side, "make", name, variables)
}

func justRecipes(side *revision.Side, name string, variables []string) []Task {
	return readRules(side, "just", name, variables)
}

func readRules(side *revision.Side, runner, name string, variables []string) []Task {
	m := &makefile{side: side, runner: runner, dir: path.Dir(name), variables: map[string]Place{"MAKE": {Text: "make"}}, rules: map[string]*rule{}}
	m.read(name)
	for _, variable := range variables {
		key, value, _ := strings.Cut(variable, "=")
		m.variables[key] = Place{Text: value}
	}
	var tasks []Task
	for _, target := range m.order {
		tasks = append(tasks, m.task(target))
	}
	if len(tasks) == 0 {
		return nil
	}
	return withDefault(tasks, cmp.Or(m.variables[".DEFAULT_GOAL"].Text, m.order[0]))
}

var (
	makeAssignment  = regexp.MustCompile(`^(?:(?:export|override)\s+)*([\w.-]+)\s*(:{0,3}=|[?+!]=)\s*(.*)$`)
	makeRule        = regexp.MustCompile(`^@?([^:=#]+?)\s*(::?)\s*([^;#]*)(?:;(.*))?`)
	justRule        = regexp.MustCompile(`^@?([\w-]+)[^:]*(:)\s*([^#]*)()`)
	makeInclude     = regexp.MustCompile(`^[-s]?include\s+(.*)`)
	makeConditional = regexp.MustCompile(`^(ifn?(eq|def)|else|endif)\b`)
)

const maxIncludes = 50

// logicalLines joins the lines that end in a backslash.
func logicalLines(name, text string) []Place {
	var lines []Place
	continued := false
	for i, line := range strings.Split(text, "\n") {
		body, continues := strings.CutSuffix(line, `\`)
		if last := len(lines) - 1; continued && len(lines[last].Text) < maxExpansion {
			lines[last].Text += " " + strings.TrimSpace(body)
		} else {
			lines = append(lines, Place{Path: name, Line: i + 1, Text: body})
		}
		continued = continues
	}
	return lines
}

func (m *makefile) read(name string) {
	if m.files++; m.files > maxIncludes {
		return
	}
	var open []*rule
	var conditions []Place
	fresh := false
	for _, line := range logicalLines(name, m.side.Text(name)) {
		isRecipe := strings.HasPrefix(line.Text, "\t") || (m.runner == "just" && strings.HasPrefix(line.Text, " "))
		line.Text = strings.TrimSpace(line.Text)
		switch {
		case line.Text == "" || line.Text[0] == '#':
		case isRecipe && open != nil:
			step := Step{Place: line}
			if len(conditions) > 0 {
				step.Restrictions = []Restriction{Conditional(conditions[0])}
			}
			for _, r := range open {
				// A later recipe for a target overrides an earlier one.
				if fresh && len(conditions) == 0 {
					r.recipe = nil
				}
				r.recipe = append(r.recipe, step)
			}
			fresh = false
		case strings.HasPrefix(line.Text, "endif"):
			conditions = conditions[:max(0, len(conditions)-1)]
		case strings.HasPrefix(line.Text, "else") && len(conditions) > 0:
			// With a recipe in each branch, one of them runs.
			conditions = conditions[:len(conditions)-1]
		case makeConditional.MatchString(line.Text):
			conditions = append(conditions, line)
		default:
			open, fresh = m.statement(line)
		}
	}
}

// statement reads a line that is no recipe, and returns the rules that it opens.
func (m *makefile) statement(line Place) (open []*rule, overrides bool) {
	if parts := makeAssignment.FindStringSubmatch(line.Text); parts != nil {
		m.assign(line, parts[1], parts[2], parts[3])
		return nil, false
	}
	if parts := makeInclude.FindStringSubmatch(line.Text); parts != nil {
		for _, included := range strings.Fields(m.expand(parts[1])) {
			for _, name := range m.side.List(path.Join(m.dir, path.Dir(included))) {
				if matched, _ := path.Match(path.Join(m.dir, included), name); matched {
					m.read(name)
				}
			}
		}
		return nil, false
	}
	parts := map[string]*regexp.Regexp{"make": makeRule, "just": justRule}[m.runner].FindStringSubmatch(line.Text)
	if parts == nil || strings.Contains(parts[3], "=") {
		return nil, false
	}
	for _, target := range strings.Fields(m.expand(parts[1])) {
		if m.rules[target] == nil {
			m.rules[target] = &rule{}
			if !strings.HasPrefix(target, ".") {
				m.order = append(m.order, target)
			}
		}
		r := m.rules[target]
		r.prerequisites = append(r.prerequisites, Place{line.Path, line.Line, parts[3]})
		if parts[4] != "" {
			r.recipe = []Step{{Place: Place{line.Path, line.Line, strings.TrimSpace(parts[4])}}}
		}
		open = append(open, r)
	}
	return open, parts[2] == ":"
}

func (m *makefile) assign(at Place, name, operator, value string) {
	value, _, _ = strings.Cut(value, " #")
	previous, isSet := m.variables[name]
	at.Text = strings.TrimSpace(value)
	switch {
	case m.runner == "just":
		at.Text = strings.Trim(at.Text, `"'`)
	case operator == "?=" && isSet:
		return
	case operator == "+=":
		at.Text = strings.TrimSpace(previous.Text + " " + at.Text)
	case operator == ":=":
		at.Text = strings.ReplaceAll(m.expand(at.Text), "$", "$$")
	}
	m.variables[name] = at
}

func (m *makefile) task(target string) Task {
	t := Task{Name: target}
	for _, list := range m.rules[target].prerequisites {
		for _, prerequisite := range strings.Fields(m.expand(list.Text)) {
			if m.rules[prerequisite] != nil {
				t.Steps = append(t.Steps, Step{Place: Place{list.Path, list.Line, m.runner + " " + script.Quote(prerequisite)}, Dir: m.dir})
			}
		}
	}
	flags := m.variables[".SHELLFLAGS"].Text + " " + m.variables["SHELL"].Text
	options := script.Options{ErrExit: errExitFlag.MatchString(flags), Pipefail: strings.Contains(flags, "pipefail")}
	for _, step := range m.recipe(target) {
		written := step.Place
		step.Text = m.expand(step.Text)
		prefix := step.Text[:len(step.Text)-len(strings.TrimLeft(step.Text, "@+- "))]
		step.Text, step.Dir, step.Options, step.Env = step.Text[len(prefix):], m.dir, options, m.variables
		if strings.Contains(prefix, "-") {
			step.Restrictions = append(slices.Clip(step.Restrictions), Tolerated(written))
		}
		if at, ignored := m.ignoresErrors(target); ignored {
			step.Restrictions = append(slices.Clip(step.Restrictions), Tolerated(at))
		}
		if at := m.rules[target].prerequisites[0]; m.isUpToDate(target) {
			at.Text = target + " is a file or folder, and not .PHONY"
			step.Restrictions = append(slices.Clip(step.Restrictions), Never(at))
		}
		t.Steps = append(t.Steps, step)
	}
	return t
}

// isUpToDate reports whether make would find nothing to do for a target.
func (m *makefile) isUpToDate(target string) bool {
	listed := func(r *rule) []string {
		var names []string
		for _, list := range cmp.Or(r, &rule{}).prerequisites {
			names = append(names, strings.Fields(m.expand(list.Text))...)
		}
		return names
	}
	return m.runner == "make" && m.side.Has(path.Join(m.dir, target)) && len(listed(m.rules[target])) == 0 &&
		!slices.Contains(listed(m.rules[".PHONY"]), target)
}

// recipe returns a target's lines, as one script under .ONESHELL.
func (m *makefile) recipe(target string) []Step {
	recipe := m.rules[target].recipe
	if m.rules[".ONESHELL"] == nil || len(recipe) == 0 {
		return recipe
	}
	whole := recipe[0]
	for _, step := range recipe[1:] {
		whole.Text += "\n" + strings.TrimLeft(step.Text, "@+-")
	}
	return []Step{whole}
}

var (
	errExitFlag = regexp.MustCompile(`(^|\s)-[a-z]*e|errexit`)
	ignoreFlag  = regexp.MustCompile(`(^|\s)(-[a-z]*[in][a-z]*|--ignore-errors|--dry-run|--just-print)(\s|$)`)
)

func (m *makefile) ignoresErrors(target string) (Place, bool) {
	if flags := m.variables["MAKEFLAGS"]; ignoreFlag.MatchString(flags.Text) {
		return Place{flags.Path, flags.Line, "MAKEFLAGS = " + flags.Text}, true
	}
	if shell := m.variables["SHELL"]; slices.Contains([]string{"true", "echo", ":"}, path.Base(shell.Text)) {
		return Place{shell.Path, shell.Line, "SHELL = " + shell.Text}, true
	}
	if ignore := m.rules[".IGNORE"]; ignore != nil {
		for _, list := range ignore.prerequisites {
			if targets := strings.Fields(list.Text); len(targets) == 0 || slices.Contains(targets, target) {
				return Place{list.Path, list.Line, ".IGNORE: " + list.Text}, true
			}
		}
	}
	return Place{}, false
}
