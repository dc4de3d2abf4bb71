package subject

import (
	"slices"
	"strings"
)

func (c *Change) findChangedParts(removedParts, addedParts []unit) {
	before, after := c.withNewNames(removedParts), addedParts
	before, after = unmatched(before, after), unmatched(after, before)
	c.types = slices.ContainsFunc(slices.Concat(before, after), unit.isErased)
	before, after = slices.DeleteFunc(before, unit.isErased), slices.DeleteFunc(after, unit.isErased)
	for _, side := range [][]unit{before, after} {
		for i, u := range side {
			side[i] = u.withoutLogging()
			c.logs = c.logs || side[i].hash != u.hash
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

// isErased reports whether a unit is a TypeScript type, of which nothing is left at run time.
func (u unit) isErased() bool {
	first := 0
	if u.text(0) == "export" {
		first = 1
	}
	return u.isScript() && u.hasLooseTypes() && (u.text(first) == "type" || u.text(first) == "interface") && len(u.declares) > 0
}

// checksTypes reports whether a test may be one for the type checker.
func (u *Uses) checksTypes() bool {
	speaks := func(text string) bool { return strings.Contains(strings.ToLower(text), "type") }
	return u.types || u.any(speaks) || speaks(u.Title) || strings.Contains(u.Title, "top level")
}
