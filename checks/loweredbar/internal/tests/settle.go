package tests

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// window bounds how many checks of the head are weighed against one of the
// base, which keeps the comparison linear.
const window = 64

// account says what became of each check of one test of the base.
type account struct {
	delta.Edit
	entries []*entry
	// own are the checks of the test that it became.
	own *pool
}

// entry is a check of the base, and the check of the head that comes nearest.
type entry struct {
	test    *suite.Test
	check   *suite.Check
	outcome outcome
	heir    *offer
}

// offer is a check of the head. One offer settles one entry, unless nothing
// happens between the entries.
type offer struct {
	test     *suite.Test
	check    *suite.Check
	takenBy  *entry
	features suite.Features
}

// pool indexes offers.
type pool struct {
	offers []*offer
	// byClaim, bySubject and byOwner are keyed by the hash of the claim, of its
	// subject, and of each value that the subject is a part of.
	byClaim, bySubject, byOwner map[uint64][]*offer
}

func (p *pool) add(o *offer) {
	if p.offers == nil {
		p.byClaim, p.bySubject, p.byOwner = map[uint64][]*offer{}, map[uint64][]*offer{}, map[uint64][]*offer{}
	}
	p.offers = append(p.offers, o)
	claim, subject := o.check.Hash(), o.check.Subject
	p.byClaim[claim] = append(p.byClaim[claim], o)
	p.bySubject[subject.Hash] = append(p.bySubject[subject.Hash], o)
	for owner := ownerOf(subject); owner != nil; owner = ownerOf(owner) {
		p.byOwner[owner.Hash] = append(p.byOwner[owner.Hash], o)
	}
}

// books holds the head's checks, for the whole change.
type books struct {
	all pool
	// families holds them by file and outermost test, and fresh those of new tests by file.
	families map[[2]string]*pool
	fresh    map[string]*pool
	steps    map[*suite.Test]map[uint64]bool
}

func poolOf[K comparable](pools map[K]*pool, key K) *pool {
	if pools[key] == nil {
		pools[key] = &pool{}
	}
	return pools[key]
}

// settle looks for each check of the base at the head. The surer matches are
// made first, for all tests, so that a loose one takes nothing from them.
func settle(changed *delta.Delta, homes map[string]string) []*account {
	b := &books{families: map[[2]string]*pool{}, fresh: map[string]*pool{}, steps: map[*suite.Test]map[uint64]bool{}}
	var accounts []*account
	for _, edit := range changed.Edits {
		own := b.enter(edit)
		if edit.Before != nil && edit.Before.Runs() {
			accounts = append(accounts, open(edit, own))
		}
	}
	for _, pass := range []func(*account, *entry){
		func(a *account, e *entry) { e.takeSame(a.own, true) },
		func(a *account, e *entry) { e.takeSame(a.own, false) },
		func(_ *account, e *entry) {
			if changed.Keeps(e.check) {
				e.outcome = holds
			}
		},
		func(a *account, e *entry) { e.takeImplying(a.own, func(*offer) bool { return true }) },
		func(_ *account, e *entry) { e.takeImplying(&b.all, func(o *offer) bool { return b.mayStandIn(o, e) }) },
		func(a *account, e *entry) { e.takeAlike(a.own, holds) },
		func(a *account, e *entry) {
			home := homes[a.Before.Path]
			e.takeAlike(poolOf(b.families, [2]string{home, a.Before.Root}), holds)
			e.takeAlike(poolOf(b.fresh, home), holds)
		},
		func(a *account, e *entry) { e.takeWeaker(a.own) },
		func(a *account, e *entry) { e.takeAlike(a.own, inert) },
	} {
		for _, a := range accounts {
			for _, e := range a.entries {
				if e.outcome == removed {
					pass(a, e)
				}
			}
		}
	}
	return accounts
}

func (b *books) enter(edit delta.Edit) *pool {
	own := &pool{}
	if edit.After == nil || !edit.After.Runs() {
		return own
	}
	for i := range edit.After.Checks {
		o := &offer{test: edit.After, check: &edit.After.Checks[i]}
		own.add(o)
		b.all.add(o)
		poolOf(b.families, [2]string{o.test.Path, o.test.Root}).add(o)
		if edit.Before == nil {
			poolOf(b.fresh, o.test.Path).add(o)
		}
	}
	return own
}

func open(edit delta.Edit, own *pool) *account {
	a := &account{Edit: edit, own: own}
	for i := range edit.Before.Checks {
		if check := &edit.Before.Checks[i]; check.Inert == "" {
			a.entries = append(a.entries, &entry{test: edit.Before, check: check, outcome: removed})
		}
	}
	return a
}

func (e *entry) take(o *offer, result outcome) {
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
	case len(o.check.Guards) > len(e.check.Guards):
		return guarded
	case len(o.check.Guards) > 0 && conditions(o.check.Guards) > conditions(e.check.Guards):
		return guarded
	}
	return holds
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
	if other == nil || other.test != e.test {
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
	if o.takenBy == nil && e.check.Subject.Is(tree.KindCall) && len(e.check.Subject.Args) > 1 {
		return true
	}
	if b.steps[o.test] == nil {
		b.steps[o.test] = map[uint64]bool{}
		for _, step := range o.test.Steps {
			b.steps[o.test][step.Hash] = true
		}
	}
	return !slices.ContainsFunc(e.test.Steps[max(0, e.check.After-window):e.check.After], func(step suite.Step) bool {
		return step.Effect && !b.steps[o.test][step.Hash]
	})
}

// takeImplying settles an entry with checks on the same subject, on what it is
// a part of, or on all of its parts.
func (e *entry) takeImplying(from *pool, allowed func(*offer) bool) {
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
	parts := slices.DeleteFunc(slices.Clone(free(from.byOwner, subject.Hash)), func(o *offer) bool { return !usable(o) })
	if len(parts) > 0 && partsImply(parts, e.check.Claim) {
		e.outcome, e.heir = holds, parts[0]
	}
}

// takeWeaker blames a check that is left on the same subject.
func (e *entry) takeWeaker(from *pool) {
	var best *offer
	result := removed
	for _, o := range free(from.bySubject, e.check.Subject.Hash) {
		if got := max(compareClaims(e.check.Claim, o.check.Claim), e.canFail(o)); o.takenBy == nil && got < result {
			best, result = o, got
		}
	}
	if best != nil {
		e.take(best, result)
	}
}

// takeAlike settles an entry with the likest free check on another subject, if
// the outcome is no worse than worst.
func (e *entry) takeAlike(from *pool, worst outcome) {
	if e.outcome != removed {
		return
	}
	for len(from.offers) > 0 && from.offers[0].takenBy != nil {
		from.offers = from.offers[1:]
	}
	var best *offer
	result, bestScore, weighed := removed, 0.0, 0
	features := suite.FeaturesOf(e.check.Subject, e.check.Expected)
	for _, o := range from.offers[:min(len(from.offers), 8*window)] {
		if o.takenBy != nil || len(o.test.Skips) > len(e.test.Skips) && worst == holds {
			continue
		}
		if weighed++; weighed > window {
			break
		}
		if o.features == nil {
			o.features = suite.FeaturesOf(o.check.Subject, o.check.Expected)
		}
		got, score := compareAcross(e.check.Claim, o.check.Claim, features.Likeness(o.features))
		if got = max(got, e.canFail(o)); got <= worst && score > bestScore {
			best, result, bestScore = o, got, score
		}
	}
	if best != nil {
		e.take(best, result)
	}
}
