package tests

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// implies is the certain part of compareClaims, for one subject. It decides
// whether a check was redundant beside another.
func implies(strong, weak suite.Claim) bool {
	switch {
	case strong.Hash() == weak.Hash():
		return true
	case strong.Negated || strong.Relation == suite.Other || strong.Relation == suite.Either:
		return false
	case isExistence(weak):
		return !strong.Expected.IsZero() && strong.Relation != suite.Empty && rank(strong) > rankExists
	case strong.Relation == suite.Unordered && is(weak, suite.Contains):
		return slices.ContainsFunc(strong.Expected.Args, weak.Expected.Same)
	case weak.Relation == suite.IsType || weak.Negated:
		return strong.Relation == suite.Equal
	}
	return strong.Relation == suite.Equal && weak.Relation != suite.Equal && weak.Relation != suite.Other
}

// wholeImplies reports whether a check on a value covers one on a part of it.
func wholeImplies(whole, part suite.Claim, isNew bool) bool {
	if whole.Negated || isCircular(whole) {
		return false
	}
	switch whole.Relation {
	case suite.Equal, suite.Subset:
		known := project(part.Subject, whole.Subject, whole.Expected)
		if known != nil {
			return compareClaims(part, suite.Claim{Subject: part.Subject, Relation: suite.Equal, Expected: known, Strictness: part.Strictness}) == holds
		}
		return isNew && whole.Relation == suite.Equal && !whole.Expected.Is(tree.KindNil)
	case suite.Unordered:
		return isNew && (!part.Subject.Is(tree.KindIndex) || !part.Subject.Arg(1).Is(tree.KindNumber) || len(whole.Expected.Args) == 1)
	case suite.Snapshot, suite.Is, suite.Empty:
		return isNew
	default:
		return false
	}
}

// countsItems reports whether an equality on a part of every item of a list
// settles a claim about the list's length.
func countsItems(items, length suite.Claim) bool {
	count, isNumber := length.Expected.Number()
	return isNumber && length.Relation == suite.Equal && !length.Negated && length.Subject.IsOp("len") &&
		items.Relation == suite.Equal && !items.Negated && items.Subject.IsOp("mapped") && items.Subject.Arg(0).Same(length.Subject.Arg(0)) &&
		items.Expected.Is(tree.KindList) && float64(len(items.Expected.Args)) == count
}

// partsImply reports whether checks on the parts of a value cover one on the whole.
func partsImply(parts []*offer, whole suite.Claim) bool {
	if isExistence(whole) || whole.Relation == suite.IsType && parts[0].takenBy == nil {
		// Reading a part would fail were there no value.
		return slices.ContainsFunc(parts, func(o *offer) bool { return !o.check.Negated && !o.check.Expected.Is(tree.KindNil) })
	}
	if throws(whole) {
		return slices.ContainsFunc(parts, func(o *offer) bool {
			about := o.check.Subject
			named := whole.Expected == nil || o.check.Expected != nil && o.check.Expected.Text == whole.Expected.Text
			return named && !o.check.Expected.Is(tree.KindNil) && (about.IsOp("error") || ownerOf(about).IsOp("error"))
		})
	}
	if whole.Negated || whole.Relation != suite.Equal && whole.Relation != suite.Subset || whole.Expected.IsZero() {
		return false
	}
	var said []*suite.Value
	for _, o := range parts {
		switch check := o.check; {
		case distorts(check.Subject), defaultsToExpected(check.Claim), isZipped(check.Subject, whole.Subject):
		case check.Relation == suite.Truthy:
			said = append(said, suite.NewValue(tree.KindBool, map[bool]string{false: "true", true: "false"}[check.Negated]))
		case rank(check.Claim) == rankExact && !check.Subject.IsOp("len"):
			said = append(said, check.Expected)
		}
	}
	covered := !holdsEmpty(whole.Expected) || slices.ContainsFunc(said, func(v *suite.Value) bool { return v == nil || v.IsZero() || v.Computed || holdsEmpty(v) })
	eachLeaf(whole.Expected, func(leaf *suite.Value) {
		covered = covered && slices.ContainsFunc(said, func(v *suite.Value) bool { return v.Holds(leaf) || v == nil && leaf.IsZero() })
	})
	return covered
}

// holdsEmpty reports whether a value has an empty list in it, which has no leaf to look for.
func holdsEmpty(v *suite.Value) (found bool) {
	v.Walk(func(part *suite.Value) { found = found || part.Is(tree.KindList) && len(part.Args) == 0 })
	return found
}

// eachLeaf visits the values inside lists and records, without the keys.
func eachLeaf(v *suite.Value, visit func(*suite.Value)) {
	switch {
	case v.Is(tree.KindPair):
		eachLeaf(v.Args[1], visit)
	case v.Is(tree.KindCall) && len(v.Args) > 1 && isTypeName(headOf(v)):
		for _, field := range v.Args[1:] {
			eachLeaf(field, visit)
		}
	case (v.Is(tree.KindList) || v.Is(tree.KindRecord)) && len(v.Args) <= window:
		for _, item := range v.Args {
			eachLeaf(item, visit)
		}
	default:
		visit(v)
	}
}

func isTypeName(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// compareAcross compares claims whose subjects are written differently, and
// scores how likely it is that now took the place of old. A score of 0 says that it did not.
func compareAcross(old, now suite.Claim, likeness float64) (outcome, float64) {
	if old, now = aligned(old, now); old.Subject.Same(now.Subject) {
		return compareClaims(old, now), 2 + likeness
	}
	if changesMeans(old, now) {
		return compareMeans(old, now, likeness)
	}
	sameHead := headOf(old.Subject) == headOf(now.Subject)
	sameExpected := old.Expected != nil && old.Expected.Same(now.Expected) && old.Negated == now.Negated
	wraps := now.Subject.Holds(old.Subject)
	score := likeness
	switch {
	case sameHead && sameExpected:
		score += 2
	case sameHead, sameExpected && isTelling(old.Expected), wraps, old.Subject.Holds(now.Subject) && now.Subject.Computed:
		score++
	case likeness < 0.5 && !now.Subject.IsScalar():
		return removed, 0
	}
	result := compareClaims(old, now)
	switch {
	case now.Subject.IsScalar() || isData(now.Subject) && !now.Subject.Shared:
		return max(result, looser), score/2 + 0.1
	case isStandIn(now.Subject) && !isStandIn(old.Subject), defaultsToExpected(now) && !defaultsToExpected(old):
		result = max(result, circular)
	case wraps && narrows(old, now, sameExpected):
		result = max(result, looser)
	case sameHead && (result <= rewritten || old.Relation == now.Relation && isText(old)) && changesInput(old.Subject, now.Subject):
		result = reinput
	case sameHead || wraps, convertsSame(old.Subject, now.Subject):
	case isSibling(old.Subject, now.Subject) && sameExpected && isTelling(old.Expected):
		result = max(result, rewritten)
	case isSibling(old.Subject, now.Subject), result == rewritten:
		return removed, 0
	}
	return result, score
}

// aligned turns round an equality whose sides were swapped.
func aligned(old, now suite.Claim) (was, is suite.Claim) {
	switch {
	case old.Subject.Same(now.Subject) || old.Relation != suite.Equal || now.Relation != suite.Equal:
	case old.Subject.Same(now.Expected):
		now.Subject, now.Expected = now.Expected, now.Subject
	case !old.Negated && !now.Negated && old.Expected.Computed && old.Expected.Same(now.Subject):
		old.Subject, old.Expected = old.Expected, old.Subject
	}
	return old, now
}

// compareMeans compares what a callback noted with what is now asked of a mock, or the reverse.
func compareMeans(old, now suite.Claim, likeness float64) (outcome, float64) {
	switch {
	case saysNone(old) && saysSome(now), saysSome(old) && saysNone(now):
		return removed, 0
	case expectsLess(old, now):
		return looser, 0.1 + likeness
	}
	return holds, 0.3 + likeness
}

// isTelling reports whether two checks would not share an expected value by chance.
func isTelling(expected *suite.Value) bool {
	return !expected.IsZero() && !expected.Is(tree.KindBool) && (!expected.Is(tree.KindNumber) || len(expected.Text) > 1)
}

// narrows reports whether now looks at less of old's subject, through a view of it.
func narrows(old, now suite.Claim, sameExpected bool) bool {
	answer := literals(now.Expected)
	switch {
	case is(old, suite.Equal) && isZipped(now.Subject, old.Subject):
		return true
	case isExistence(old), old.Relation == suite.Other, now.Relation == suite.Other:
		return false
	case now.Subject.IsOp("len"), now.Subject.IsOp("slice"), now.Subject.IsOp("options"), now.Subject.IsOp("if"), now.Subject.IsOp("||"),
		now.Subject.IsOp("either") && !old.Subject.IsOp("either") && !now.Subject.Arg(0).IsZero():
		return true
	case distorts(now.Subject), now.Subject.Is(tree.KindCall) && slices.Contains(truncations, headOf(now.Subject)) && old.Expected.Is(tree.KindNumber):
		return true
	case slices.ContainsFunc(missing(literals(now.Subject), literals(old.Subject)), func(added string) bool { return answer[added] && !now.Subject.Is(tree.KindIndex) }):
		return true // The test supplies a part of the answer itself.
	case sameExpected || old.Expected == nil:
		return false
	}
	// A conversion keeps all that was expected; a field or a summary does not.
	said := strings.Join(slices.Collect(maps.Keys(literals(now.Expected))), "\x00")
	kept := now.Expected != nil && !slices.ContainsFunc(missing(literals(old.Expected), literals(now.Expected)), func(literal string) bool {
		return !strings.Contains(said, literal)
	})
	return !kept || now.Subject.Is(tree.KindMember) && !old.Expected.IsScalar()
}

func distorts(view *suite.Value) bool {
	if view.Is(tree.KindOp) {
		return slices.Contains([]string{"+", "-", "*", "/", "//", "%", "||", "??", "abs", "slice", "typeof", "options", "==", "!=", "<", ">", "<=", ">="}, view.Text)
	}
	return view.Is(tree.KindCall) && slices.Contains(lossyViews, headOf(view)) || tidies(view)
}

// tidies reports whether a view takes characters out of a text.
func tidies(view *suite.Value) bool {
	if !view.Is(tree.KindCall) || !slices.Contains(tidyingViews, strings.ToLower(strings.ReplaceAll(headOf(view), "_", ""))) {
		return false
	}
	// Line ends and path separators differ by platform, not by behaviour.
	return !slices.ContainsFunc(view.Args[1:], func(arg *suite.Value) bool {
		text := arg.Text
		if !arg.Is(tree.KindMember) {
			text = cmp.Or(arg.Arg(0), arg).Text
		}
		return text == "\r\n" || text == "\r" || text == `\` || text == `\\` || strings.HasPrefix(text, `\r`) ||
			text == "sep" || strings.Contains(text, "Separator")
	})
}

var tidyingViews = strings.Fields("trim trimspace trimstart trimend trimleft trimright ltrim rtrim strip lstrip rstrip chomp squish replace replaceall gsub")

// truncations lose nothing of a text of digits, and the fraction of a number.
var truncations = []string{"int", "parseInt", "intval", "to_i", "toInt"}

// lossyViews are functions that give one result for many values, in any language.
var lossyViews = []string{
	"min", "max", "round", "Round", "floor", "Floor", "ceil", "Ceil", "trunc", "toFixed", "abs", "Abs", "bool", "Boolean", "typeof", "type",
	"lower", "toLowerCase", "ToLower", "downcase", "to_lowercase", "lowercase", "strtolower", "sorted", "sort", "toSorted", "set", "Set",
	"OrderBy", "OrderByDescending", "Order", "sortedBy", "sort_by", "sortBy", "Sorted", "Distinct", "distinct", "uniq", "toSet", "to_set", "ToHashSet",
}

var conversions = []string{"String", "Bytes", "text", "content", "toString", "getBytes", "as_str", "as_bytes"}

// convertsSame reports whether two values are all of one owner, as text or as bytes.
func convertsSame(a, b *suite.Value) bool {
	return isSibling(a, b) && slices.Contains(conversions, headOf(a)) && slices.Contains(conversions, headOf(b))
}

// isSibling reports whether two values are different fields or methods of one owner.
func isSibling(a, b *suite.Value) bool {
	owner := ownerOf(a)
	return owner != nil && !a.Is(tree.KindOp) && a.Kind == b.Kind && owner.Same(ownerOf(b))
}

// changesInput reports whether two values are the same calls with other literals.
func changesInput(old, now *suite.Value) bool {
	switch {
	case old.Same(now):
		return false
	case old.IsScalar() && now.IsScalar():
		return true
	case old.Kind != now.Kind || old.Text != now.Text:
		return false
	case old.Kind == tree.KindList && len(old.Args) != len(now.Args):
		return isData(old) && isData(now)
	case len(old.Args) != len(now.Args):
		return false
	}
	for i, arg := range old.Args {
		if !arg.Same(now.Args[i]) && !changesInput(arg, now.Args[i]) {
			return false
		}
	}
	return true
}

// split lists the operands of a chain of one operator.
func split(v *suite.Value, operator string) []*suite.Value {
	if !v.IsOp(operator) || len(v.Args) != 2 {
		return []*suite.Value{v}
	}
	return append(split(v.Args[0], operator), split(v.Args[1], operator)...)
}
