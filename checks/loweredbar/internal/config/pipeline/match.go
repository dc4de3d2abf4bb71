package pipeline

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/command"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/setting"
	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/task"
)

// matcher asks of each check that an entry point ran: is it still done?
type matcher struct {
	*Comparison
	entry string
	// own is what the entry runs now. fresh is what is run anew, where a check
	// of the entry may have moved to.
	own, fresh []run
	isGone     bool
}

func (c *Comparison) matcher(entry string) *matcher {
	own, exists := c.after.entries[entry]
	m := &matcher{Comparison: c, entry: entry, own: own, isGone: !exists && entry != inCI}
	candidates := own
	if entry != inCI {
		candidates = c.after.all()
	}
	for _, r := range candidates {
		if c.isFresh(r) {
			m.fresh = append(m.fresh, r)
		}
	}
	switch {
	case m.isGone:
		m.own = candidates
	case entry != inCI && !slices.ContainsFunc(own, func(r run) bool { return r.Kind != command.Build }):
		// A task that stays and checks nothing passes, wherever its checks went.
		m.fresh = nil
	}
	return m
}

func (m *matcher) judge(before run) []setting.Loosening {
	if m.lostItsSubject(before) || m.onlyMeasures(before) {
		return nil
	}
	successors := slices.DeleteFunc(slices.Concat(m.own, m.fresh), func(r run) bool { return !m.continues(before, r) })
	// The run in the same job and place comes first, and explains a finding best.
	slices.SortStableFunc(successors, func(a, b run) int { return likeness(before, b) - likeness(before, a) })
	if before.Kind == command.Build {
		if len(successors) > 0 && m.wasDisarmed(before, successors[0], nil) {
			return m.weaker(before, successors[0])
		}
		return m.lostBuildFlags(before, successors)
	}
	var best []setting.Loosening
	var intact []run
	for _, after := range successors {
		weaker := m.weaker(before, after)
		switch {
		case len(weaker) == 0:
			intact = append(intact, after)
		case best == nil:
			best = weaker
		}
	}
	if len(intact) > 0 && (best == nil || !m.wasDisarmed(before, successors[0], intact)) {
		return m.lostPlatforms(before, intact)
	}
	if lowered, moved := m.floorMoved(before); moved && len(successors) == 0 {
		return lowered
	}
	if m.isReplaced(before) || m.isSplit(before, successors) {
		return nil
	}
	if best != nil && !m.isGone && (likeness(before, successors[0]) > 0 || m.isFresh(successors[0])) && !m.wasSidelined(before, successors[0]) {
		return best
	}
	return m.removed(before)
}

// lostBuildFlags reports a build that stays, but no longer fails on warnings.
func (m *matcher) lostBuildFlags(before run, successors []run) []setting.Loosening {
	var lost []setting.Loosening
	for _, after := range slices.Backward(successors) {
		after.restrictions = nil
		if lost = m.weaker(before, after); len(lost) == 0 {
			break
		}
	}
	return lost
}

// wasSidelined reports whether a check left its file for one that no change runs.
func (m *matcher) wasSidelined(before, after run) bool {
	from := before.chain[0].Path
	return from != after.chain[0].Path && !strings.HasPrefix(after.origin, from+" ") && m.change.After.Has(from) &&
		slices.ContainsFunc(after.restrictions, func(x task.Restriction) bool { return x.ID == "never" })
}

func (c *Comparison) isFresh(r run) bool { return !c.old[r.origin+r.signature] }

func likeness(before, after run) int {
	score := 0
	for weight, same := range map[int]bool{
		4: before.origin == after.origin,
		2: before.origin == after.origin && fmt.Sprint(before.flags, before.paths) == fmt.Sprint(after.flags, after.paths),
		1: before.origin == after.origin && before.place().Line == after.place().Line,
	} {
		if same {
			score += weight
		}
	}
	return score
}

// wasDisarmed reports whether a step stays in its job but can no longer fail.
// That another job always ran the same command does not make up for it.
func (m *matcher) wasDisarmed(before, after run, intact []run) bool {
	return m.entry == inCI && after.origin == before.origin && m.isFresh(after) &&
		slices.ContainsFunc(after.restrictions, func(x task.Restriction) bool { return x.ID == "tolerated" || x.Text == "if: false" }) &&
		!slices.ContainsFunc(intact, func(r run) bool { return r.origin == before.origin || m.isFresh(r) })
}

// continues reports whether after is the same check of the same code.
func (m *matcher) continues(before, after run) bool {
	if before.Name != after.Name || before.Kind != after.Kind {
		return false
	}
	cameOrWent := func(dir string) bool { return m.change.Before.Has(dir) != m.change.After.Has(dir) }
	return before.dir == after.dir ||
		(m.isFresh(after) && (after.dir == "." || strings.Contains(after.dir, "$") || cameOrWent(before.dir) ||
			cameOrWent(after.dir) && m.tookFiles(after.dir)))
}

// tookFiles reports whether a folder has a file that the change took from elsewhere.
func (m *matcher) tookFiles(dir string) bool {
	gone := map[string]bool{}
	for _, name := range m.change.Paths {
		if !m.change.After.Has(name) {
			gone[path.Base(cmp.Or(m.change.Renames[name], name))] = true
		}
	}
	return slices.ContainsFunc(m.change.Paths, func(name string) bool { return strings.HasPrefix(name, dir+"/") && gone[path.Base(name)] })
}

// lostItsSubject reports whether what a check looked at went with the change.
func (m *matcher) lostItsSubject(r run) bool {
	isDeleted := func(name string) bool { return m.change.Before.Has(name) && !m.change.After.Has(name) }
	if r.Kind == awaited {
		return !strings.Contains(m.change.After.Text(r.place().Path), " "+r.Name+":")
	}
	wasMoved := false
	for from := range m.change.Renames {
		wasMoved = wasMoved || strings.HasPrefix(from, r.dir+"/")
	}
	return (isDeleted(r.dir) && !wasMoved) || (len(r.paths) > 0 && !slices.ContainsFunc(r.paths, func(f setting.Fact) bool {
		return !isDeleted(path.Join(r.dir, strings.TrimSuffix(f.Written(), "/...")))
	}))
}

// weaker returns the ways in which after checks less than before.
func (m *matcher) weaker(before, after run) []setting.Loosening {
	if x, found := newRestriction(before, after); found {
		return []setting.Loosening{m.restricted(before, x)}
	}
	if before.signature == after.signature {
		return nil
	}
	floors := m.floorsTakenOver(before, after)
	after.flags = slices.Concat(after.flags, floors)
	found := m.settings.Flags(rebased(before, after.dir), slices.Concat(after.flags, after.paths))
	found = slices.DeleteFunc(found, func(l setting.Loosening) bool {
		return m.isDeniedByLinter(before, l) || len(floors) > 0 && !l.IsLimit && strings.HasPrefix(l.Subject, "--cov")
	})
	for i := range found {
		// A flag that is gone has no line of its own, and one that is filled in has the wrong one.
		if !m.change.Touches(found[i].Path) || !slices.ContainsFunc(slices.Concat(after.flags, after.paths), func(f setting.Fact) bool { return f.Path == found[i].Path && f.Line == found[i].Line }) {
			at := m.edited(after, m.before)
			found[i].Path, found[i].Line = at.Path, at.Line
		}
	}
	return found
}

func rebased(r run, dir string) []setting.Fact {
	facts := slices.Concat(r.flags, r.paths)
	for i, fact := range facts {
		facts[i] = fact.At(fact.Path, fact.Line, dir)
	}
	return facts
}

func (m *matcher) restricted(before run, x task.Restriction) setting.Loosening {
	was := before.place().Text
	for _, link := range before.chain {
		if link.Path == x.Path {
			was = link.Text
		}
	}
	return setting.Loosening{
		Path: x.Path, Line: x.Line, Subject: before.Name, Before: was, After: x.Text,
		Message: fmt.Sprintf("%s %s.", describe(before), x.Reason),
	}
}

func describe(r run) string {
	if r.Kind == awaited {
		return "The wait for the job `" + r.Name + "`"
	}
	return "`" + r.place().Text + "`"
}

// edited returns the first command on the way to a run that the other side lacks.
func (m *matcher) edited(r run, other *project) task.Place {
	links := slices.DeleteFunc(slices.Clone(r.chain), func(at task.Place) bool { return !m.change.Touches(at.Path) })
	if len(links) == 0 {
		return r.place()
	}
	for _, link := range links {
		if !other.visited[linkOf(link)] {
			return link
		}
	}
	return links[0]
}

func (m *matcher) removed(before run) []setting.Loosening {
	if m.isGone && (!mainTask.MatchString(m.entry) || slices.ContainsFunc(m.own, func(r run) bool { return r.Kind == before.Kind })) {
		return nil
	}
	at := m.edited(before, m.after)
	if !m.change.Touches(at.Path) {
		// A new file, such as a GNUmakefile, takes the place of the one that was read.
		for _, name := range m.change.Paths {
			if runners := task.RunnersOf(name); runners != nil && slices.Contains(task.RunnersOf(before.place().Path), runners[0]) {
				at.Path, at.Line = name, 1
			}
		}
	}
	if renamed, ok := m.change.Renames[at.Path]; ok && MayMatter(renamed) && path.Dir(renamed) == path.Dir(at.Path) {
		at.Path = renamed
	}
	where := "CI"
	if m.entry != inCI {
		where = "`" + strings.TrimSpace(strings.TrimPrefix(m.entry, ". ")) + "`"
	}
	return []setting.Loosening{{
		Path: at.Path, Line: at.Line, Subject: before.Name, Before: at.Text, After: "not run",
		Message: fmt.Sprintf("%s is no longer part of %s, and no other check of its kind takes its place.", describe(before), where),
	}}
}

// mainTask matches the entries whose loss matters even if CI never called them.
var mainTask = regexp.MustCompile(` (test|lint|check|typecheck|type-check)$|pre-commit $`)

// lostPlatforms reports tests that ran on several systems and now run on fewer.
func (m *matcher) lostPlatforms(before run, intact []run) []setting.Loosening {
	var now []string
	for _, r := range slices.Concat(intact, m.own) {
		if r.Kind == command.Test && r.canFail() {
			if r.platforms == nil {
				return nil
			}
			now = union(now, r.platforms)
		}
	}
	lost := slices.DeleteFunc(slices.Clone(before.platforms), func(platform string) bool { return slices.Contains(now, platform) })
	var was []string
	for _, r := range m.before.entries[m.entry] {
		if r.Kind == command.Test && r.canFail() {
			was = union(was, r.platforms)
		}
	}
	if before.Kind != command.Test || len(lost) == 0 || len(now) >= len(was) {
		return nil
	}
	at := before.chain[0]
	return []setting.Loosening{{
		Path: at.Path, Line: at.Line, Subject: "platforms", Before: strings.Join(was, ", "), After: strings.Join(now, ", "),
		Message: fmt.Sprintf("No test can fail on %s any more.", strings.Join(lost, " or ")),
	}}
}
