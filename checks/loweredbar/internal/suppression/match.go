package suppression

import (
	"context"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/loweredbar/internal/lex"
)

// claim is a directive's hold on one rule; the rule "" is every rule. Comparing
// claims lets directives be split, merged and narrowed freely.
type claim struct {
	*directive
	rule string
	// heir is the directive of the head that continues this one of the base.
	heir *directive
}

func claimsOf(directives []*directive) []*claim {
	var claims []*claim
	for _, d := range directives {
		for _, rule := range d.rules {
			claims = append(claims, &claim{directive: d, rule: rule})
		}
		if len(d.rules) == 0 {
			claims = append(claims, &claim{directive: d})
		}
	}
	return claims
}

// relation says whether a claim of the head continues one of the base.
type relation func(old, now *claim) bool

// withinFile are the relations between the two sides of one file, surest first.
var withinFile = []relation{unchangedInPlace, unchanged, kept, edited, narrowed, shifted, translated}

// unexplained returns the claims that continue none of the old ones, trying
// each relation in turn so that the surest pairs are made first.
func unexplained(ctx context.Context, old, now []*claim, relations ...relation) []*claim {
	for _, related := range relations {
		now = slices.DeleteFunc(now, func(n *claim) bool {
			at := slices.IndexFunc(old, func(o *claim) bool { return o.isFreeFor(n) && related(o, n) })
			if at >= 0 && old[at].heir == nil {
				old[at].heir = n.directive
			}
			return at >= 0 || ctx.Err() != nil
		})
	}
	return now
}

// isFreeFor stops one old claim from excusing two new ones, unless it covered both.
func (c *claim) isFreeFor(now *claim) bool {
	if c.heir == nil || c.heir.in == now.in && c.heir.target == now.target && c.rule == "" {
		return true
	}
	if c.scope == wholeFile && now.in != c.heir.in {
		return true
	}
	split := c.heir.last-c.heir.target < c.last-c.target && (c.heir.in != now.in || now.target < c.heir.target || now.target > c.heir.last)
	return split && c.holds(now.subject()) && (c.heir.subject() != c.subject() || c.isBroad() && !c.heir.isBroad())
}

// allows reports whether the new claim asks for no more than this one had.
func (c *claim) allows(now *claim) bool {
	// TypeScript's directives silence every error, whichever code they mention.
	sameRules := c.rule == "" || c.rule == now.rule || c.form.tool == "TypeScript"
	return c.form.tool == now.form.tool && sameRules && !c.isWidenedBy(now)
}

// isWidenedBy reports whether the new claim takes in code that this one left out.
func (c *claim) isWidenedBy(now *claim) bool {
	switch {
	case c.scope == wholeFile:
		return false
	case now.scope == wholeFile:
		return c.scope != region || c.last < c.in.Lines()
	case now.scope == region && now.last == now.in.Lines() && c.last < c.in.Lines():
		return true
	case now.scope != region:
		return now.count > max(c.count, 1) && !c.isBroad()
	}
	for _, code := range now.in.code[now.target : now.last+1] {
		if isTelling(code) && len(c.in.places[code]) > 0 && !c.holds(code) {
			return true
		}
	}
	return false
}

// unchanged: the same directive on the same code.
func unchanged(old, now *claim) bool {
	return old.subject() == now.subject() && old.allows(now)
}

// unchangedInPlace tells alike lines apart by the code before them.
func unchangedInPlace(old, now *claim) bool {
	return old.subject() == now.subject() && old.anchor(-1) == now.anchor(-1) && old.allows(now)
}

// kept: the directive of a file or region is still there, on whatever code.
func kept(old, now *claim) bool {
	return old.isBroad() && now.isBroad() && old.last == old.in.Lines() && old.allows(now)
}

// edited: the code under the directive was rewritten.
func edited(old, now *claim) bool {
	if !old.allows(now) || old.survives() && now.survives() {
		return false
	}
	likeness := resemblance(old.subject(), now.subject())
	if old.survives() || now.survives() {
		return likeness >= 0.7
	}
	return likeness >= 0.4 || old.anchor(-1) == now.anchor(-1) || old.anchor(+1) == now.anchor(+1)
}

// narrowed: the new directive covers a part of what the old one did.
func narrowed(old, now *claim) bool {
	if !old.allows(now) {
		return false
	}
	return old.scope == wholeFile || old.holds(now.subject()) || old.isBroad() && !now.survives() && old.holds(now.anchor(-1))
}

// shifted: the directive went to another line of the same statement.
func shifted(old, now *claim) bool {
	if !old.allows(now) || now.isBroad() {
		return false
	}
	within := func(outer, inner *directive) bool {
		text := outer.in.Statement(outer.in.Line(outer.target).Start).Of(outer.in.Plain)
		return isTelling(inner.subject()) && strings.Contains(text, inner.subject())
	}
	return within(old.directive, now.directive) || now.scope == oneLine && !opensBlock().MatchString(now.subject()) && within(now.directive, old.directive)
}

var opensBlock = lex.Pattern(`(?::|(?:\)|=>|\w) \{)$`)

// translated: another tool of the same kind took over on the same code.
func translated(old, now *claim) bool {
	sameKind := old.form.kind == now.form.kind || old.form.kind == security && now.form.kind == lint
	return old.form.tool != now.form.tool && sameKind && (now.rule != "" || old.rule == "" || now.form.kind == types) &&
		!old.isWidenedBy(now) && (old.subject() == now.subject() || old.scope == wholeFile)
}

// moved: the code went to another file, and took its directive along.
func moved(old, now *claim) bool {
	if old.in.other == now.in || !old.allows(now) {
		return false
	}
	if now.scope == wholeFile || now.scope == region && now.last == now.in.Lines() {
		return now.in.cameFrom(old.in)
	}
	if now.survives() || old.survives() {
		return false
	}
	return old.subject() == now.subject() || resemblance(old.subject(), now.subject()) >= 0.6 || old.holds(now.subject()) && isTelling(now.subject())
}

// survives reports whether the directive's code stands on the other side of the
// change too, as often as on this one.
func (d *directive) survives() bool {
	return isTelling(d.subject()) && len(d.in.other.places[d.subject()]) >= len(d.in.places[d.subject()])
}

// anchor is the nearest line, upwards or downwards, that the change left alone.
func (d *directive) anchor(step int) string {
	const farthest = 200
	for n := d.target + step; n > 0 && n <= d.in.Lines() && (n-d.target)*step < farthest; n += step {
		if code := d.in.code[n]; isTelling(code) && len(d.in.other.places[code]) > 0 {
			return code
		}
	}
	return ""
}

// cameFrom reports whether most of a file's code was in the other one.
func (v *version) cameFrom(old *version) bool {
	lines, shared := 0, 0
	for code := range v.places {
		if isTelling(code) {
			lines++
			shared += min(len(old.places[code]), 1)
		}
	}
	return shared > 0 && shared*10 >= lines*6
}

// isTelling reports whether a line says enough to be recognised by.
func isTelling(code string) bool { return len(strings.Trim(code, "{}()[];, ")) > len("else") }

var token = lex.Pattern(`[\pL\d_]+`)

// resemblance is the share of words that two lines have in common, from 0 to 1.
func resemblance(a, b string) float64 {
	const mostWords = 60
	left, right := token().FindAllString(a, mostWords), token().FindAllString(b, mostWords)
	total, shared := len(left)+len(right), 0
	for _, word := range left {
		if at := slices.Index(right, word); at >= 0 {
			right = slices.Delete(right, at, at+1)
			shared += 2
		}
	}
	return float64(shared) / float64(max(total, 1))
}
