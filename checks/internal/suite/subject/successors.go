package subject

import (
	"cmp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// Successor is a new declaration that may carry on for one that is gone.
type Successor struct {
	From, To string
	// Likeness is how alike their code is, from 0 to 1.
	Likeness float64
}

// Successors lists the pairs that have anything in common, the likest first.
func (c *Change) Successors() []Successor { return c.successors }

func (c *Change) findSuccessors(removedParts, addedParts []unit) {
	const most = 300
	balance := map[string]int{}
	before, after := slices.Concat(c.removed, removedParts), slices.Concat(c.added, addedParts)
	for side, units := range [][]unit{before, after} {
		for _, u := range units {
			for _, name := range u.declares {
				balance[name] |= 1 << side
			}
		}
	}
	const onlyBefore, onlyAfter, onBoth = 1, 2, 3
	only := func(units []unit, side int) (names []string, code []suite.Features) {
		for _, u := range units {
			if len(u.declares) > 0 && balance[u.declares[0]] == side && len(names) < most {
				names = append(names, u.declares[0])
				code = append(code, u.features(func(name string) bool { return balance[name] == 0 || balance[name] == onBoth }))
			}
		}
		return names, code
	}
	gone, oldCode := only(before, onlyBefore)
	come, newCode := only(after, onlyAfter)
	for i, from := range gone {
		for j, to := range come {
			if likeness := oldCode[i].Likeness(newCode[j]); likeness > 0 {
				c.successors = append(c.successors, Successor{from, to, likeness})
			}
		}
	}
	slices.SortStableFunc(c.successors, func(a, b Successor) int { return cmp.Compare(b.Likeness, a.Likeness) })
}

// features are the pairs of neighbouring words in a unit.
func (u *unit) features(counts func(name string) bool) (features suite.Features) {
	var last uint64
	for _, t := range u.tokens {
		if t.kind != symbol && (t.kind != identifier || counts(t.text)) {
			hash := suite.HashText(t.text)
			features, last = append(features, hash, suite.Mix(last, hash)), hash
		}
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// Rename tells the change that a name was not removed, but lives on as another.
func (c *Change) Rename(from, to string) {
	c.undeclared[from] = false
	c.branches[to] += c.branches[from]
	for _, word := range Words(from) {
		delete(c.lost.words, word)
	}
}

// withNewNames gives the removed parts the names that they have after a plain
// rename, so that the rename alone is no change.
func (c *Change) withNewNames(removedParts []unit) []unit {
	const same = 1
	names := map[string]string{}
	for _, s := range c.successors {
		if s.Likeness == same && names[s.From] == "" {
			names[s.From] = s.To
			c.noteNewName(s.From, s.To)
		}
	}
	if len(names) == 0 {
		return removedParts
	}
	renamed := make([]unit, len(c.removed))
	for i, u := range c.removed {
		tokens := slices.Clone(u.tokens)
		for at, t := range tokens {
			if t.kind == identifier {
				tokens[at].text = cmp.Or(names[t.text], t.text)
			}
		}
		renamed[i] = newUnit(u.path, tokens)
	}
	return partsOf(renamed)
}

// noteNewName keeps the words by which two names or paths differ, which output may show.
func (c *Change) noteNewName(from, to string) {
	was, is := Words(from), Words(to)
	for _, word := range slices.Concat(was, is) {
		if !slices.Contains(was, word) || !slices.Contains(is, word) {
			c.nameWords[word] = true
		}
	}
	c.nameWords[to] = true
}

// showsNewName reports whether a test speaks of a name or a path that changed.
func (c *Change) showsNewName(uses *Uses) bool {
	if len(c.nameWords) == 0 {
		return false
	}
	for literal := range uses.Literals {
		if c.nameWords[literal] || slices.ContainsFunc(Words(literal), func(word string) bool { return c.nameWords[word] }) {
			return true
		}
	}
	return false
}
