package tests

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// baseOf finds the value that passes a test among v and those that it is a part or a view of.
func baseOf(v *suite.Value, is func(*suite.Value) bool) *suite.Value {
	for v != nil && !is(v) {
		v = ownerOf(v)
	}
	return v
}

func restsOn(v *suite.Value, is func(*suite.Value) bool) bool { return baseOf(v, is) != nil }

func isCall(v *suite.Value) bool { return v.Is(tree.KindCall) }

func isCallWithInput(v *suite.Value) bool { return isCall(v) && len(v.Args) > 1 }

// stepsBefore returns the last steps, up to a number, that lead up to a check.
func stepsBefore(test *suite.Test, check *suite.Check, most int) []suite.Step {
	return test.Steps[max(0, check.After-most):check.After]
}

// recordOf returns the record of calls or of logs that a value comes from, or nil.
func recordOf(v *suite.Value) *suite.Value {
	return baseOf(v, func(part *suite.Value) bool { return part.IsOp("calls") || part.IsOp("logs") })
}

// isSpying reports whether a value comes from the record of a mock's calls.
func isSpying(v *suite.Value) bool {
	return recordOf(v) != nil
}

// isWatching reports whether a value is one that the test's callbacks are given or write.
func isWatching(v *suite.Value) bool {
	return !isSpying(v) && restsOn(v, func(part *suite.Value) bool {
		return part.IsOp("either") || part.IsOp("argument") || part.Is(tree.KindList) && len(part.Args) == 0 || part.Text == "caplog"
	})
}

// usesCallback reports whether a check is on what a callback is given.
func usesCallback(check *suite.Check) bool {
	subject := check.Subject
	if subject.Is(tree.KindList) {
		subject = subject.Arg(0)
	}
	return check.Relation != suite.Raises && restsOn(subject, func(part *suite.Value) bool { return part.IsOp("argument") })
}

// checksOnlyInCallbacks reports whether a test passes when the code never calls it back.
func checksOnlyInCallbacks(test *suite.Test) bool {
	const most = 4
	return len(test.Checks) <= most && !slices.ContainsFunc(test.Checks, func(check suite.Check) bool { return !usesCallback(&check) }) &&
		!slices.ContainsFunc(test.Steps, func(step suite.Step) bool { return waitsForCallback[strings.ToLower(headOf(step.Value))] })
}

// waitsForCallback are the calls by which a test says that it is not over until it has been called back.
var waitsForCallback = map[string]bool{"done": true, "end": true, "plan": true, "assertions": true, "hasassertions": true, "resolve": true, "promise": true, "wait": true, "await": true}

// isStandIn reports whether a value is read off a mock, not off the code under test.
func isStandIn(v *suite.Value) bool {
	return !isSpying(v) && restsOn(v, func(part *suite.Value) bool { return part.IsOp("stub") })
}

// changesMeans reports whether two claims observe side effects in different ways:
// by a callback's notes, by a mock, or by a promise of the callback's argument.
func changesMeans(old, now suite.Claim) bool {
	if isSpying(old.Subject) {
		return isWatching(now.Subject)
	}
	promised := restsOn(now.Subject, func(part *suite.Value) bool {
		return part.Is(tree.KindCall) && slices.Contains([]string{"Promise", "once", "promisify"}, headOf(part))
	})
	return isWatching(old.Subject) && (isSpying(now.Subject) || promised && old.Expected.Same(now.Expected) && rank(now) >= rank(old))
}

func saysNone(c suite.Claim) bool {
	return is(c, suite.Empty) || is(c, suite.Equal) && c.Expected.Is(tree.KindList) && c.Expected.IsZero()
}

func saysSome(c suite.Claim) bool {
	return is(c, suite.Equal) && !c.Expected.IsZero() && !c.Expected.Computed
}

// expectsLess reports whether a claim on a whole record of calls leaves out a value
// that another spelled out. Records of logs differ too much in form to tell.
func expectsLess(old, now suite.Claim) bool {
	isPart := now.Subject.Is(tree.KindMember) || now.Subject.IsOp("argument") || now.Subject.IsOp("either") || now.Subject.Is(tree.KindIndex) && !now.Subject.Arg(0).IsOp("calls")
	return !isPart && !recordOf(now.Subject).IsOp("logs") && dropsValue(old, now)
}

// dropsValue reports whether a list of arguments or of notes has a value that none of the claims has.
func dropsValue(old suite.Claim, now ...suite.Claim) (lacks bool) {
	if !is(old, suite.Equal) || !old.Expected.Is(tree.KindList) || recordOf(old.Subject).IsOp("logs") {
		return false
	}
	eachLeaf(old.Expected, func(leaf *suite.Value) {
		lacks = lacks || leaf.IsScalar() && !leaf.IsZero() && !leaf.Is(tree.KindBool) && !slices.ContainsFunc(now, func(c suite.Claim) bool {
			return c.Expected.Holds(leaf) || c.Subject.Holds(leaf)
		})
	})
	return lacks
}

// isStillObserved reports whether a check on a mock's calls has, with others,
// become one on what a callback notes.
func isStillObserved(a *account, e *entry) bool {
	var claims []suite.Claim
	for _, o := range a.own.all[:min(len(a.own.all), window)] {
		if isWatching(o.check.Subject) {
			claims = append(claims, o.check.Claim)
		}
	}
	if e.check.Subject.IsOp("len") && !slices.ContainsFunc(claims, func(c suite.Claim) bool { return !is(c, suite.Contains, suite.Subset) }) {
		return false // That a note is among the others does not say how many there are.
	}
	return isSpying(e.check.Subject) && !dropsValue(e.check.Claim, claims...) && slices.ContainsFunc(a.entries, func(other *entry) bool {
		return other.outcome == holds && other.heir != nil && isWatching(other.heir.check.Subject) && recordOf(other.check.Subject).Same(recordOf(e.check.Subject))
	})
}

// defaultsToExpected reports whether a look-up that finds nothing gives the very
// value that a claim expects.
func defaultsToExpected(c suite.Claim) bool {
	const withKey = 3 // The callee, a key and the default.
	lookUp := c.Subject
	if !lookUp.Is(tree.KindCall) || c.Negated || len(lookUp.Args) < 2 || !lookUp.Args[len(lookUp.Args)-1].Same(c.Expected) {
		return false
	}
	return len(lookUp.Args) >= withKey && slices.Contains([]string{"get", "getattr", "fetch", "getOrDefault"}, headOf(lookUp)) ||
		slices.Contains([]string{"orElse", "getOrElse", "getOrDefault", "unwrap_or", "GetValueOrDefault", "FirstOrDefault"}, headOf(lookUp))
}
