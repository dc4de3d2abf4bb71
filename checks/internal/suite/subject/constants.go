package subject

import (
	"context"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Constant returns the literal that the head's code under test gives a name. It
// is nil unless every line that sets the name gives it that one literal.
func (c *Change) Constant(ctx context.Context, name string) (*suite.Value, error) {
	if value, known := c.constants[name]; known || c.searches >= mostSearches {
		return value, nil
	}
	found, err := c.mentionsOf(ctx, []string{name})
	var values []*suite.Value
	for _, u := range found.units {
		for i, t := range u.tokens {
			if t.kind == identifier && t.text == name {
				if value, sets := u.literalSetAt(i); sets {
					values = append(values, value)
				}
			}
		}
	}
	c.constants[name] = nil
	if len(values) > 0 && !slices.ContainsFunc(values, func(other *suite.Value) bool { return !other.Same(values[0]) }) {
		c.constants[name] = values[0]
	}
	return c.constants[name], err
}

// typeSigns may stand between a name and its value, as a part of its type.
var typeSigns = set(": & '")

// literalSetAt reports whether a name is assigned, and returns the value if that is a literal.
func (u *unit) literalSetAt(name int) (value *suite.Value, sets bool) {
	const longestType = 5
	at := name + 1
	for ; at < len(u.tokens) && u.text(at) != "="; at++ {
		if t := u.tokens[at]; at > name+longestType || t.indent >= 0 || t.afterComma || t.kind != identifier && !typeSigns[t.text] {
			return nil, false
		}
	}
	at++
	if at >= len(u.tokens) || u.text(at) == "=" || u.text(at) == ">" {
		return nil, false
	}
	sign := ""
	if u.text(at) == "-" && at+1 < len(u.tokens) {
		sign, at = "-", at+1
	}
	switch t := u.tokens[at]; {
	case at+1 < len(u.tokens) && u.tokens[at+1].indent < 0:
	case t.kind == numeral:
		return suite.ParseNumber(sign + t.text), true
	case t.kind == quoted && !strings.ContainsAny(t.text, `\{$`):
		return suite.NewValue(tree.KindString, t.text), true
	}
	return nil, true
}
