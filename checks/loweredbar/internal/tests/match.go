package tests

import (
	"cmp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

func (e *entry) take(o *offer, result outcome) {
	if e.heir != nil && e.heir.takenBy == e {
		e.heir.takenBy = nil
	}
	e.outcome, e.heir = result, o
	if o.takenBy == nil {
		o.takenBy = e
	}
}

// canFail says whether an offer is as sure to be made, and heard, as the entry was.
func (e *entry) canFail(o *offer) outcome {
	switch {
	case o.check.Inert != "":
		return inert
	case isForced(o.test, o.check) && !isForced(e.test, e.check), recordsAnswer(o.test, o.check) && !recordsAnswer(e.test, e.check):
		return circular
	case checksOnlyInCallbacks(o.test) && !usesCallback(e.check) && !checksOnlyInCallbacks(e.test):
		return guarded
	case len(e.newPatches(o)) > 0:
		return patched
	case e.looksTooEarly(o):
		return premature
	case len(o.check.Guards) == len(e.check.Guards)+1 && hasCounterpart(o.test, o.check):
	case len(o.check.Guards) == len(e.check.Guards)+1 && loopsOverCounted(o.test, o.check):
	case len(o.check.Guards) > len(e.check.Guards):
		return guarded
	case len(o.check.Guards) > 0 && conditions(o.check.Guards) > conditions(e.check.Guards):
		return guarded
	case o.check.Narrows(e.check):
		return narrowed
	}
	return holds
}

// loopsOverCounted reports whether a check is made for each item of a list whose length the test pins.
func loopsOverCounted(test *suite.Test, check *suite.Check) bool {
	loop := check.Guards[len(check.Guards)-1].When
	return loop.IsOp("turns") && len(test.Checks) <= 4*window && slices.ContainsFunc(test.Checks, func(other suite.Check) bool {
		return is(other.Claim, suite.Equal) && other.Subject.IsOp("len") && !other.Expected.IsZero() && !other.Expected.Computed &&
			other.Inert == "" && len(other.Guards) < len(check.Guards) && (loop.Arg(0).Same(other.Subject.Arg(0)) || loop.Arg(0).IsOp("entries") && loop.Arg(0).Arg(0).Same(other.Subject.Arg(0)))
	})
}

func conditions(guards []suite.Guard) (count int) {
	for _, guard := range guards {
		count += len(split(guard.When, "&&"))
	}
	return count
}

// free drops the offers at the front of a list that are taken, and returns the next few.
func free(index map[uint64][]*offer, key uint64) []*offer {
	offers := index[key]
	for len(offers) > window && offers[0].takenBy != nil {
		offers = offers[1:]
		index[key] = offers
	}
	return offers[:min(len(offers), window)]
}

func (e *entry) takeSame(from *pool, sameHistory bool) {
	for _, o := range free(from.byClaim, e.check.Hash()) {
		if o.takenBy == nil && e.canFail(o) == holds && (!sameHistory || o.check.History == e.check.History) {
			e.take(o, holds)
			return
		}
	}
}

// mayShare reports whether an offer is free, or settles a check of the same state.
func (e *entry) mayShare(o *offer) bool {
	other := o.takenBy
	if other == nil || other == e || other.test != e.test {
		return true
	}
	from, to := min(other.check.After, e.check.After), max(other.check.After, e.check.After)
	return to-from <= window && !slices.ContainsFunc(e.test.Steps[from:to], func(step suite.Step) bool {
		return step.Effect && !e.check.Subject.Holds(step.Value) && !other.check.Subject.Holds(step.Value)
	})
}

// mayStandIn reports whether a check of another test is made in the same circumstances.
func (b *books) mayStandIn(o *offer, e *entry) bool {
	if len(o.test.Skips) > len(e.test.Skips) || len(o.test.Mocks) > len(e.test.Mocks) {
		return false
	}
	call := e.check.Subject
	for call.IsOp("message") || call.IsOp("error") {
		call = call.Arg(0)
	}
	if o.takenBy == nil && call.Is(tree.KindCall) && len(call.Args) > 1 {
		return true
	}
	if o.takenBy == nil && b.hasInputsOf(o.test, e) && b.takesStepsLike(o.test, e) {
		return true
	}
	if b.steps[o.test] == nil {
		b.steps[o.test] = map[uint64]bool{}
		for _, step := range o.test.Steps {
			b.steps[o.test][step.Hash] = true
		}
	}
	return !slices.ContainsFunc(stepsBefore(e.test, e.check, window), func(step suite.Step) bool {
		return step.Effect && !b.steps[o.test][step.Hash]
	})
}

// takesStepsLike reports whether a test calls each function that led up to an entry.
func (b *books) takesStepsLike(test *suite.Test, e *entry) bool {
	has := b.usesOf(test).Names
	return !slices.ContainsFunc(stepsBefore(e.test, e.check, window), func(step suite.Step) bool {
		return step.Effect && step.Is(tree.KindCall) && !has[headOf(step.Value)]
	})
}

// takeImplying settles an entry with checks on the same subject, on what it is
// a part of, or on all of its parts.
func (e *entry) takeImplying(from *pool, allowed func(*offer) bool) {
	if e.outcome == holds {
		return
	}
	usable := func(o *offer) bool { return e.canFail(o) == holds && e.mayShare(o) && allowed(o) }
	subject := e.check.Subject
	for _, o := range free(from.bySubject, subject.Hash) {
		if compareClaims(e.check.Claim, o.check.Claim) == holds && (o.takenBy == nil || implies(o.check.Claim, e.check.Claim)) && usable(o) {
			e.take(o, holds)
			return
		}
	}
	for owner := ownerOf(subject); owner != nil; owner = ownerOf(owner) {
		for _, o := range free(from.bySubject, owner.Hash) {
			// An equality that was there before has taken nothing over.
			isNew := o.takenBy == nil || o.takenBy.check.Hash() != o.check.Hash()
			if wholeImplies(o.check.Claim, e.check.Claim, isNew) && usable(o) {
				e.take(o, holds)
				return
			}
		}
	}
	for _, o := range free(from.byOwner, cmp.Or(subject.Arg(0), subject).Hash) {
		if countsItems(o.check.Claim, e.check.Claim) && usable(o) {
			e.outcome, e.heir = holds, o
			return
		}
	}
	parts := slices.DeleteFunc(slices.Clone(free(from.byOwner, subject.Hash)), func(o *offer) bool { return !usable(o) })
	if len(parts) > 0 && partsImply(parts, e.check.Claim) {
		e.outcome, e.heir = holds, parts[0]
	}
}

func (e *entry) isOfSameKind(o *offer) bool {
	return o.check.Relation == e.check.Relation && o.check.Negated == e.check.Negated
}

// bid is a free check of the head as the heir of an entry.
type bid struct {
	entry   *entry
	offer   *offer
	outcome outcome
	score   float64
}

func (e *entry) bid(o *offer) bid {
	if e.features == nil {
		e.features = suite.FeaturesOf(e.check.Subject, e.check.Expected)
	}
	if o.features == nil {
		o.features = suite.FeaturesOf(o.check.Subject, o.check.Expected)
	}
	result, score := compareAcross(e.check.Claim, o.check.Claim, e.features.Likeness(o.features))
	if result = max(result, e.canFail(o)); score > 0 {
		if e.isOfSameKind(o) {
			score++
		}
		if result == holds {
			score += 0.5
		}
	}
	return bid{e, o, result, score}
}

// assign pairs what is left of a test's checks on the two sides, likeliest first.
func (a *account) assign() {
	entries := slices.DeleteFunc(slices.Clone(a.entries), func(e *entry) bool { return e.outcome == holds })
	offers := slices.DeleteFunc(slices.Clone(a.own.offers), func(o *offer) bool { return o.takenBy != nil })
	var bids []bid
	for i, e := range entries {
		middle := i * len(offers) / len(entries)
		for j := max(0, middle-window/2); j < min(len(offers), middle+window/2); j++ {
			if b := e.bid(offers[j]); b.score > 0 {
				// Of two that are as likely, the one in the same place wins.
				b.score -= float64(max(j-middle, middle-j)) / (10 * window)
				bids = append(bids, b)
			}
		}
	}
	slices.SortStableFunc(bids, func(x, y bid) int { return cmp.Compare(y.score, x.score) })
	for _, b := range bids {
		if b.entry.heir == nil && b.offer.takenBy == nil {
			b.entry.take(b.offer, b.outcome)
		}
	}
}

// takeAlike settles an entry with the likest free check of another test that says as much.
func (e *entry) takeAlike(from *pool) {
	if e.outcome == holds {
		return
	}
	var best bid
	weighed := 0
	for _, o := range from.free() {
		if o.takenBy != nil || len(o.test.Skips) > len(e.test.Skips) || len(o.test.Mocks) > len(e.test.Mocks) {
			continue
		}
		if b := e.bid(o); b.outcome == holds && b.score > best.score && mayMove(e.check.Claim, o.check.Claim) {
			best = b
		}
		if weighed++; weighed == window {
			break
		}
	}
	if best.offer != nil {
		e.take(best.offer, holds)
	}
}

// mayMove asks more of a check in another test than of one in the same.
func mayMove(old, now suite.Claim) bool {
	sameHead := headOf(old.Subject) == headOf(now.Subject)
	return sameHead && (old.Expected.Same(now.Expected) || old.Subject.Same(now.Subject) || rank(old) < rankPartial) ||
		old.Expected != nil && isTelling(old.Expected) && old.Expected.Same(now.Expected)
}

// hasCounterpart reports whether the other side of the branch around a check makes
// as strong a claim of the same subject, as when versions of a library differ.
func hasCounterpart(test *suite.Test, check *suite.Check) bool {
	branch := check.Guards[len(check.Guards)-1]
	if branch.Exit || len(test.Checks) > 4*window || restsOn(check.Subject, func(part *suite.Value) bool { return part.Computed && branch.When.Holds(part) }) {
		return false
	}
	return slices.ContainsFunc(test.Checks, func(other suite.Check) bool {
		if len(other.Guards) != len(check.Guards) || other.Inert != "" || isCircular(other.Claim) {
			return false
		}
		side := other.Guards[len(other.Guards)-1]
		return side.Place == branch.Place && !side.When.Same(branch.When) && other.Subject.Same(check.Subject) && rank(other.Claim) >= rank(check.Claim)
	})
}
