// Package pipeline follows CI jobs, tasks and scripts to the checks that they
// run, and finds the checks that a change removes, narrows or lets fail.
package pipeline

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/ci"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/setting"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// inCI names the entry that holds the runs of all CI jobs together.
const inCI = ""

// project is what one revision runs, by entry point.
type project struct {
	*expander
	entries map[string][]run
}

// MayMatter reports whether a file can say what a job or a task runs.
func MayMatter(name string) bool {
	return task.RunnersOf(name) != nil || ci.IsJenkinsfile(name) || slices.Contains([]string{".yml", ".yaml", ".sh", ".bash", ".mk", ""}, path.Ext(name))
}

// readProject reads the CI jobs, and the checking tasks and scripts at the root
// and in the changed files.
func readProject(side *revision.Side, changed []string) *project {
	p := &project{expander: newExpander(side), entries: map[string][]run{}}
	for _, job := range ci.Jobs(side) {
		p.add(inCI, job.Name, p.job(job))
	}
	for _, name := range union(side.List("."), changed) {
		dir, base := path.Dir(name), path.Base(name)
		switch runners := task.RunnersOf(name); {
		case runners != nil:
			for _, runner := range runners {
				p.addTasks(runner, dir)
			}
		case !slices.Contains(changed, name):
		case strings.HasPrefix(name, ".github/") && strings.HasPrefix(base, "action.y"):
			p.add(name, name, p.job(task.Task{Steps: ci.Action(side, name)}))
		case command.KindOfName(base) != "" && p.isShellFile(name):
			p.add(name, name, p.file(name, caller{dir: ".", env: map[string]task.Place{}}))
		}
	}
	for entry, runs := range p.entries {
		p.entries[entry] = distinct(runs)
	}
	return p
}

func (p *project) addTasks(runner, dir string) {
	for _, t := range p.read(runner, dir, "", nil) {
		isCheck := command.KindOfName(t.Name) != "" || (t.Name == "" && !slices.Contains([]string{"make", "just", "docker", "mise"}, runner))
		// A hook is judged as one of the whole list.
		if entry := strings.Join([]string{dir, runner, t.Name}, " "); isCheck && (runner != "pre-commit" || t.Name == "") {
			p.add(entry, entry, p.task(t, caller{}))
		}
	}
}

func (p *project) add(entry, origin string, runs []run) {
	for i := range runs {
		runs[i].origin = origin
	}
	p.entries[entry] = append(p.entries[entry], runs...)
}

func (p *project) all() []run {
	var runs []run
	for _, entry := range slices.Sorted(maps.Keys(p.entries)) {
		runs = append(runs, p.entries[entry]...)
	}
	return runs
}

func (p *project) flags() []setting.Fact {
	var facts []setting.Fact
	seen := map[string]bool{}
	for _, r := range p.all() {
		if !seen[r.signature] && r.canFail() {
			seen[r.signature] = true
			facts = append(append(facts, r.flags...), r.paths...)
		}
	}
	return facts
}

// Comparison holds what both sides of a change run.
type Comparison struct {
	change        *revision.Change
	settings      *setting.Comparison
	before, after *project
	// old holds the origin and signature of each run before.
	old map[string]bool
}

// Compare reads what both sides of a change run.
func Compare(change *revision.Change, settings *setting.Comparison) (*Comparison, error) {
	c := &Comparison{change: change, settings: settings, old: map[string]bool{}}
	changed := change.Paths
	c.before, c.after = readProject(change.Before, changed), readProject(change.After, changed)
	if max(c.before.statements, c.after.statements) > maxStatements {
		return nil, errTooMuch
	}
	for _, r := range c.before.all() {
		c.old[r.origin+r.signature] = true
	}
	return c, nil
}

// Flags returns the settings that are given on command lines.
func (c *Comparison) Flags() (before, after []setting.Fact) { return c.before.flags(), c.after.flags() }

// Weakenings returns the checks that got weaker.
func (c *Comparison) Weakenings() []setting.Loosening {
	var found []setting.Loosening
	for _, entry := range slices.Sorted(maps.Keys(c.before.entries)) {
		m := c.matcher(entry)
		for _, r := range c.before.entries[entry] {
			if r.canFail() && !c.isUnreadable(r) {
				found = append(found, m.judge(r)...)
			}
		}
	}
	values := func(l setting.Loosening) [2]string {
		return [2]string{strings.TrimPrefix(l.Before, l.Subject), strings.TrimPrefix(l.After, l.Subject)}
	}
	for _, limit := range c.settings.Flags(c.before.limits, c.after.limits) {
		// A variable that fills a known flag is reported as that flag.
		if !slices.ContainsFunc(found, func(l setting.Loosening) bool { return values(l) == values(limit) }) {
			found = append(found, limit)
		}
	}
	return found
}

// isUnreadable reports whether a run passes through a file that no longer
// parses, which is reported once, as that.
func (c *Comparison) isUnreadable(r run) bool {
	return slices.ContainsFunc(r.chain, func(at task.Place) bool { return c.change.After.Unreadable[at.Path] != nil })
}
