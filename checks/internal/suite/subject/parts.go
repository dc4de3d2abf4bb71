package subject

import "slices"

func (c *Change) findChangedParts() {
	before, after := partsOf(c.withNewNames(c.removed)), partsOf(c.added)
	before, after = unmatched(before, after), unmatched(after, before)
	c.logs = slices.ContainsFunc(slices.Concat(before, after), func(u unit) bool { return u.withoutLogging().hash != u.hash })
	for _, side := range [][]unit{before, after} {
		for i := range side {
			side[i] = side[i].withoutLogging()
		}
	}
	c.parts, c.existed = unmatched(before, after), map[string]bool{}
	for _, u := range c.parts {
		for _, name := range u.declares {
			c.existed[name] = true
		}
	}
	c.parts = append(c.parts, unmatched(after, before)...)
}

func (c *Change) indexParts() {
	c.spelled, c.testedFor, c.arrived = map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, u := range c.parts {
		for i, t := range u.tokens {
			if t.kind < numeral || t.text == "" {
				continue
			}
			c.spelled[t.text] = true
			if before := u.text(i - 1); t.kind == quoted && (before == "case" || before == "when" || before == "=" && u.text(i-2) == "=") {
				c.testedFor[t.text] = true
			}
		}
	}
	for _, u := range c.added {
		if len(u.declares) > 0 {
			c.arrived[u.declares[0]] = true
		}
	}
}
