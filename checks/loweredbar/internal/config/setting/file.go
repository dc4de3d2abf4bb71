package setting

import (
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/config/revision"
)

// otherFile compares the settings of a command that is pointed at another
// configuration file than before.
func (c *Comparison) otherFile(before, after []Fact) []Loosening {
	isFile := func(f Fact) bool { return f.direction == file }
	was, is := where(before, isFile), where(after, isFile)
	if len(subtract(was, is))+len(subtract(is, was)) == 0 {
		return nil
	}
	flag := slices.Concat(is, was)[0]
	old, wasKnown := settingsIn(c.change.Before, flag, was, c.before)
	current, isKnown := settingsIn(c.change.After, flag, is, c.after)
	if !wasKnown || !isKnown {
		return nil
	}
	d := &diff{Comparison: c, before: old, after: current, aroundAfter: after, ofFlags: true}
	return d.run()
}

// settingsIn returns the settings that a tool reads from the file that it is
// given, or else from the usual ones.
func settingsIn(side *revision.Side, flag Fact, given, usual []Fact) (facts []Fact, known bool) {
	isRead := func(t *tool) bool {
		return t.takesFlagsOf(strings.Fields(flag.tool.Programs)[0]) && t.words()[0] == flag.tool.words()[0]
	}
	if len(given) == 0 {
		return where(usual, func(f Fact) bool { return isRead(f.tool) && f.dir == flag.dir }), true
	}
	name := path.Join(flag.dir, given[0].value)
	seen := map[*tool]bool{}
	for _, h := range homes() {
		if isRead(h.tool) && !seen[h.tool] {
			found, _ := h.read(side, name, 0)
			facts, seen[h.tool] = append(facts, found...), len(found) > 0
		}
	}
	for i := range facts {
		facts[i].dir = flag.dir
	}
	return facts, side.Document(name) != nil || given[0].value == "/dev/null"
}
