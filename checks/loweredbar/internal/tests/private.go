package tests

import (
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// goesThroughCaller reports whether a test has stopped calling a private function,
// and gives the same input to other code, of which it expects the same.
func goesThroughCaller(a *account, e *entry) bool {
	call := baseOf(e.check.Subject, isPrivateCall)
	if call == nil || usesOf(a.After).Names[headOf(call)] || len(a.After.Mocks) > len(a.Before.Mocks) {
		return false
	}
	inputs := literals(call)
	for _, o := range a.own.all[:min(len(a.own.all), window)] {
		now := o.check
		if o.takenBy != nil && o.takenBy != e || e.canFail(o) != holds || rank(now.Claim) < rankPartial || isCircular(now.Claim) ||
			!restsOn(now.Subject, isCall) || isStandIn(now.Subject) || distorts(now.Subject) {
			continue
		}
		// A caller supplies some arguments itself.
		givesInput := 2*len(missing(inputs, literals(now.Subject))) <= len(inputs) && len(inputs) > 0
		expectsSame := e.check.Relation == suite.Truthy || e.check.Negated == now.Negated && isTelling(e.check.Expected) && now.Expected.Holds(e.check.Expected)
		if givesInput && expectsSame {
			o.takenBy = e
			return true
		}
	}
	return false
}

// isPrivateCall reports whether a function is imported from a module that is marked as private.
func isPrivateCall(v *suite.Value) bool {
	if !isCall(v) || !v.Args[0].Is(tree.KindName) {
		return false
	}
	parts := strings.FieldsFunc(v.Args[0].Module, func(r rune) bool { return r == '.' || r == '/' })
	return slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, "_") && !strings.HasPrefix(part, "__") })
}
