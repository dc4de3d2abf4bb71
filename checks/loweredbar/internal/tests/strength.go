package tests

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// outcome is what became of a check, from best to worst.
type outcome int

const (
	holds outcome = iota
	// rewritten is as strong a claim, about another expected value.
	rewritten
	// derived is an expected value that the code under test now supplies.
	derived
	// reinput is the same claim, about other input.
	reinput
	// narrowed is the same claim, tried on less input.
	narrowed
	// shifted is a bound that lets more through.
	shifted
	// patched is an equality of values that the test first makes agree.
	patched
	// premature is the same claim, made before a step that it used to follow.
	premature
	widened
	looser
	circular
	guarded
	inert
	removed
)

// defaultTolerance stands for a framework's own, which is about this.
const defaultTolerance = 1e-6

// The ranks order claims by how few values satisfy them.
const (
	rankEither = iota
	rankExists
	rankKind
	rankPartial
	rankClose
	rankExact
)

func rank(c suite.Claim) int {
	switch {
	case c.Relation == suite.Either && !c.Negated:
		return rankEither
	case c.Relation == suite.Truthy && c.Negated:
		return rankPartial
	case c.Relation == suite.Truthy, c.Relation == suite.Empty && c.Negated:
		return rankKind
	case c.Relation == suite.Equal && c.Negated:
		return rankExists
	case c.Relation == suite.Raises && c.Expected == nil && !c.Negated, c.Relation == suite.IsType:
		return rankKind
	case c.Negated:
		return rankPartial
	}
	switch c.Relation {
	case suite.Equal, suite.Is, suite.Snapshot, suite.Empty:
		return rankExact
	case suite.Near, suite.Unordered:
		return rankClose
	default:
		return rankPartial
	}
}

// compareClaims says whether now demands of its subject all that old did of its own.
func compareClaims(old, now suite.Claim) outcome {
	if isCircular(now) && !isCircular(old) && (now.Expected.Same(now.Subject) || convertsSame(now.Subject, now.Expected) || old.Expected == nil || !old.Expected.Computed) {
		return circular
	}
	if old.Relation == now.Relation && old.Negated == now.Negated {
		return compareAlike(old, now)
	}
	if old.Relation == now.Relation && (old.Expected.Same(now.Expected) || old.Relation == suite.Raises) {
		return rewritten
	}
	if result, decided := compareRelated(old, now); decided {
		return result
	}
	switch {
	case now.Relation == suite.Other && forgetsExpected(old, now):
		return looser
	case now.Relation == suite.Other:
		return holds
	case throws(old) != throws(now) && (throws(now) || rank(now) == rankExact):
		return rewritten
	case rank(now) < rank(old), acceptsEitherBoolean(old, now), now.Relation == suite.Snapshot && rank(old) >= rankPartial:
		return looser
	case old.Relation == suite.Truthy && now.Relation == suite.Equal && now.Expected.IsScalar() && old.Negated != now.Expected.IsZero():
		return rewritten
	case isExistence(old) && now.Relation == suite.Equal && now.Expected.Is(tree.KindNil) && !now.Negated:
		return rewritten
	}
	return holds
}

// forgetsExpected reports whether a matcher of no known meaning is given nothing of
// the value that an equality spelled out. It cannot then be checking for that value.
func forgetsExpected(old, now suite.Claim) bool {
	if !is(old, suite.Equal) || !isData(old.Expected) || !isTelling(old.Expected) ||
		strings.Contains(strings.ToLower(now.Subject.Text), "snapshot") {
		return false
	}
	was := missing(literals(old.Expected), nil)
	given := slices.Concat(missing(literals(now.Subject), literals(old.Subject)), []string{now.Subject.Text})
	return len(now.Subject.Args) == 1 && !sharesText(was, given, nil) && !isHTTPStatus(old)
}

func isHTTPStatus(c suite.Claim) bool {
	return strings.Contains(strings.ToLower(headOf(c.Subject)), "status")
}

// compareRelated knows the pairs of different relations that can say the same.
func compareRelated(old, now suite.Claim) (result outcome, decided bool) {
	switch {
	case is(old, suite.Equal, suite.Is) && is(now, suite.Equal, suite.Is), is(old, suite.Near) && is(now, suite.Equal):
		return compareExpected(old.Expected, now.Expected), true
	case is(old, suite.Equal) && is(now, suite.Empty), is(old, suite.Empty) && is(now, suite.Equal):
		if expected := cmp.Or(old.Expected, now.Expected); !expected.IsZero() && !expected.Computed && !expected.Is(tree.KindName) {
			return rewritten, true
		}
		if is(old, suite.Equal) && old.Strictness != suite.Lax && now.Strictness == suite.Lax && old.Expected.IsScalar() {
			return looser, true // Where 0 and false count as empty, so do null and "".
		}
		return holds, true
	case is(old, suite.Equal) && is(now, suite.Near) && now.Tolerance.IsZero(), is(old, suite.Equal) && is(now, suite.Matches) && isAnchoredLiteral(now.Expected):
		return holds, true
	case is(old, suite.Equal) && is(now, suite.Near):
		return widened, true
	case is(old, suite.Empty) && now.Relation == suite.Truthy && now.Negated:
		return holds, true
	case is(old, suite.Equal) && old.Expected.IsZero() && old.Expected.Is(tree.KindList) && now.Relation == suite.Truthy && now.Negated:
		return looser, true
	case is(old, suite.Equal) && old.Expected.IsScalar() && old.Expected.IsZero() && is(now, suite.Truthy):
		return rewritten, true // No value satisfies both.
	case isText(old) && isText(now) && old.Negated == now.Negated:
		return compareText(old, now), true
	case is(old, suite.Raises) && is(now, suite.IsType, suite.Is):
		return holds, true
	case is(old, suite.Raises) && old.Expected == nil && isExistence(now), isExistence(old) && is(now, suite.Raises):
		return holds, true
	case is(old, suite.Empty) && is(now, suite.Below), is(old, suite.Below) && is(now, suite.Above), is(old, suite.Above) && is(now, suite.Below):
		return looser, true
	case is(old, suite.Above) && old.Expected.IsZero() && now.Relation == suite.Empty && now.Negated:
		return holds, true
	}
	return holds, false
}

// is reports whether a claim is one of the relations, and not negated.
func is(c suite.Claim, relations ...suite.Relation) bool {
	return !c.Negated && slices.Contains(relations, c.Relation)
}

// acceptsEitherBoolean reports whether a value that had to be true, or false, may now be both.
func acceptsEitherBoolean(old, now suite.Claim) bool {
	return old.Relation == suite.Truthy && is(now, suite.IsType) && now.Expected != nil &&
		slices.Contains([]string{"bool", "boolean"}, strings.ToLower(now.Expected.Text))
}

func throws(c suite.Claim) bool { return is(c, suite.Raises) }

// isExistence reports whether a claim only asks for some value to be there.
func isExistence(c suite.Claim) bool {
	return c.Relation == suite.Truthy && !c.Negated || c.Negated && (c.Relation == suite.Empty || c.Relation == suite.Equal && c.Expected.IsZero())
}

// isCircular reports whether what is expected comes from the subject itself.
func isCircular(c suite.Claim) bool {
	if c.Negated || c.Expected == nil || c.Subject.IsScalar() {
		return false
	}
	return c.Expected.Holds(c.Subject) || convertsSame(c.Subject, c.Expected) || c.Expected.Is(tree.KindCall) && c.Subject.Is(tree.KindCall) && c.Expected.Args[0].Same(c.Subject.Args[0])
}

func compareAlike(old, now suite.Claim) outcome {
	switch old.Relation {
	case suite.Near:
		if staysWithin(old.Expected, now.Expected, toleranceOf(old)) && compareTolerance(old.Tolerance, now.Tolerance) == holds {
			return holds
		}
		if changesUnit(old, now) {
			return rewritten
		}
		return max(compareTolerance(old.Tolerance, now.Tolerance), compareExpected(old.Expected, now.Expected))
	case suite.Below, suite.Above:
		return compareBound(old, now)
	case suite.Contains, suite.Prefix, suite.Suffix, suite.Matches:
		return compareText(old, now)
	case suite.Empty:
		return holds
	case suite.Either:
		if len(now.Options) > len(old.Options) {
			return looser
		}
		return holds
	case suite.Raises, suite.IsType:
		return compareErrorTypes(old.Expected, now.Expected)
	case suite.Subset:
		if leaves(now.Expected) < leaves(old.Expected) {
			return looser
		} else if leaves(now.Expected) > leaves(old.Expected) {
			return holds
		}
	case suite.Other:
		if repeatsOperand(now.Subject) && !repeatsOperand(old.Subject) {
			return circular
		}
		return compareUnknown(old.Subject, now.Subject)
	default:
		if now.Strictness < old.Strictness && !old.Negated && (old.Strictness != suite.Deep || now.Strictness == suite.Lax) {
			return looser
		}
		if old.Strictness == suite.Lax && old.Expected.IsScalar() && now.Expected.IsScalar() && old.Expected.Text == now.Expected.Text {
			return holds
		}
	}
	return compareExpected(old.Expected, now.Expected)
}

func compareErrorTypes(old, now *suite.Value) outcome {
	switch {
	case old == nil, old.Text != "" && now != nil && old.Text == now.Text:
		return holds
	case now == nil, now.Is(tree.KindList) && len(now.Args) > max(1, len(old.Args)), now.Text == "Object", now.Text == "object", now.Text == "Error" && now.Is(tree.KindName):
		return looser
	}
	return compareExpected(old, now)
}

// compareUnknown compares two matchers of no known meaning by their arguments.
func compareUnknown(old, now *suite.Value) outcome {
	if headOf(old) == headOf(now) {
		if len(old.Args) != len(now.Args) || len(old.Args) == 0 {
			return holds
		}
		return compareExpected(suite.NewValue(tree.KindList, "", old.Args[1:]...), suite.NewValue(tree.KindList, "", now.Args[1:]...))
	}
	if len(now.Args) < len(old.Args) {
		return looser
	}
	return holds
}

// repeatsOperand reports whether a matcher is given the same result twice.
func repeatsOperand(matcher *suite.Value) bool {
	for i, arg := range matcher.Args {
		if arg.Computed && slices.ContainsFunc(matcher.Args[:i], arg.Same) {
			return true
		}
	}
	return false
}

// changesUnit reports whether a tolerance grew no more than the expected number did.
func changesUnit(old, now suite.Claim) bool {
	was, _ := old.Expected.Number()
	is, _ := now.Expected.Number()
	return was != 0 && math.Abs(is) >= 2*math.Abs(was) && toleranceOf(now) > 0 && toleranceOf(now) <= toleranceOf(old)*math.Abs(is/was)*(1+1e-9)
}

func toleranceOf(c suite.Claim) float64 {
	if c.Tolerance == nil {
		return defaultTolerance
	}
	amount, _ := c.Tolerance.Number()
	return amount
}

// staysWithin reports whether expected numbers only gained digits that a tolerance hid.
func staysWithin(old, now *suite.Value, tolerance float64) bool {
	if old.Is(tree.KindList) && now.Is(tree.KindList) {
		return slices.EqualFunc(old.Args, now.Args, func(a, b *suite.Value) bool { return staysWithin(a, b, tolerance) })
	}
	was, knownBefore := old.Number()
	is, knownNow := now.Number()
	return knownBefore && knownNow && (was == is || math.Abs(was-is) <= tolerance && len(now.Text) > len(old.Text))
}

func compareTolerance(old, now *suite.Value) outcome {
	if old.Same(now) {
		return holds
	}
	amount := func(v *suite.Value) (float64, bool) {
		if v == nil {
			return defaultTolerance, true
		}
		return v.Number()
	}
	was, knownBefore := amount(old)
	is, knownNow := amount(now)
	switch {
	case knownBefore && knownNow && is > was*(1+1e-9):
		return widened
	case !knownBefore && !knownNow && grows(old, now):
		return widened
	}
	return holds
}

// grows reports whether a number is larger in the second of two like expressions.
func grows(old, now *suite.Value) bool {
	if was, ok := old.Number(); ok {
		is, _ := now.Number()
		return is > was
	}
	for i := range min(len(old.Args), len(now.Args)) {
		if !old.Args[i].Same(now.Args[i]) && grows(old.Args[i], now.Args[i]) {
			return true
		}
	}
	return false
}

func compareBound(old, now suite.Claim) outcome {
	was, knownBefore := old.Expected.Number()
	is, knownNow := now.Expected.Number()
	if old.Relation == suite.Above != old.Negated {
		was, is = -was, -is
	}
	switch {
	case old.Expected.Same(now.Expected) && now.Strictness < old.Strictness:
		return looser
	case !knownBefore || !knownNow:
		return compareExpected(old.Expected, now.Expected)
	case is > was && (is != was+1 || now.Strictness <= old.Strictness):
		return shifted
	}
	return holds
}
