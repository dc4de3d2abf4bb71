package tests

import (
	"cmp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/delta"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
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
	// family are those of the rows and subtests beside it, and fresh those of its file's new tests.
	family, fresh *pool
	// all are those of every changed test.
	all     *pool
	dropped *subject.Uses
}

// entry is a check of the base, and the check of the head that comes nearest.
type entry struct {
	test    *suite.Test
	check   *suite.Check
	outcome outcome
	heir    *offer
	// previous is the check before it in its test, if any.
	previous *entry
	features suite.Features
}

// offer is a check of the head. One offer settles one entry, unless nothing
// happens between the entries.
type offer struct {
	test     *suite.Test
	check    *suite.Check
	takenBy  *entry
	features suite.Features
	// unspent counts the literals in it that stand for no entry yet, once needed.
	unspent map[string]int
	// home is the account of the test that it is in, unless that is new.
	home *account
}

// isAwaited reports whether the offer's own test has an open check on its subject,
// which comes before an entry from elsewhere that says something else.
func (o *offer) isAwaited(by *entry) bool {
	return o.takenBy == nil && o.home != nil && o.check.Hash() != by.check.Hash() &&
		slices.ContainsFunc(o.home.entries[:min(len(o.home.entries), window)], func(own *entry) bool {
			return own.outcome != holds && own.check.Subject.Same(o.check.Subject)
		})
}

// pool indexes offers.
type pool struct {
	// offers is all, less those at the front that are taken.
	all, offers []*offer
	// byClaim, bySubject and byOwner are keyed by the hash of the claim, of its
	// subject, and of each value that the subject is a part of.
	byClaim, bySubject, byOwner map[uint64][]*offer
}

func (p *pool) add(o *offer) {
	if p.all == nil {
		p.byClaim, p.bySubject, p.byOwner = map[uint64][]*offer{}, map[uint64][]*offer{}, map[uint64][]*offer{}
	}
	p.all = append(p.all, o)
	p.offers = p.all
	claim, subject := o.check.Hash(), o.check.Subject
	p.byClaim[claim] = append(p.byClaim[claim], o)
	p.bySubject[subject.Hash] = append(p.bySubject[subject.Hash], o)
	for owner := ownerOf(subject); owner != nil; owner = ownerOf(owner) {
		p.byOwner[owner.Hash] = append(p.byOwner[owner.Hash], o)
	}
}

// free drops the taken offers at the front, and returns the next few.
func (p *pool) free() []*offer {
	for len(p.offers) > 0 && p.offers[0].takenBy != nil {
		p.offers = p.offers[1:]
	}
	return p.offers[:min(len(p.offers), 8*window)]
}

// books holds the head's checks, for the whole change.
type books struct {
	all pool
	// families holds them by file and outermost test, and fresh those of new tests by file.
	families map[[2]string]*pool
	fresh    map[string]*pool
	steps    map[*suite.Test]map[uint64]bool
	uses     map[*suite.Test]*subject.Uses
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
	b.uses = map[*suite.Test]*subject.Uses{}
	var accounts []*account
	for _, edit := range changed.Edits {
		own := b.enter(edit)
		if edit.Before != nil && edit.Before.Runs() {
			a, home := open(edit, own), homes[edit.Before.Path]
			root := cmp.Or(edit.After, edit.Before).Root
			a.family, a.fresh = poolOf(b.families, [2]string{home, root}), poolOf(b.fresh, home)
			a.all = &b.all
			accounts = append(accounts, a)
		}
	}
	for _, pass := range []func(*account, *entry){
		func(a *account, e *entry) { e.takeSame(a.own, true) },
		func(a *account, e *entry) { e.takeSame(a.own, false) },
		func(_ *account, e *entry) {
			if changed.Keeps(e.test, e.check) {
				e.outcome = holds
			}
		},
		func(a *account, e *entry) { e.takeImplying(a.own, e.isOfSameKind) },
		func(a *account, e *entry) { e.takeItemwise(a.own) },
		func(a *account, e *entry) {
			e.takeImplying(&b.all, func(o *offer) bool {
				return o.test != a.After && e.isOfSameKind(o) && !o.isAwaited(e) && b.mayStandIn(o, e)
			})
		},
	} {
		eachOpen(accounts, pass)
	}
	for _, a := range accounts {
		a.assign()
	}
	eachOpen(accounts, func(a *account, e *entry) {
		e.takeImplying(a.own, func(*offer) bool { return true })
	})
	eachOpen(accounts, func(a *account, e *entry) {
		e.takeImplying(&b.all, func(o *offer) bool { return o.test != a.After && b.mayStandIn(o, e) })
		e.takeAlike(a.family)
		e.takeAlike(a.fresh)
	})
	eachOpen(accounts, func(a *account, e *entry) {
		for _, from := range []*pool{a.own, a.family, a.fresh, a.all} {
			b.takeAbsorbing(e, from)
		}
	})
	return accounts
}

// eachOpen visits the entries that do not hold so far.
func eachOpen(accounts []*account, visit func(*account, *entry)) {
	for _, a := range accounts {
		for _, e := range a.entries {
			if e.outcome != holds {
				visit(a, e)
			}
		}
	}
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
	for _, o := range own.all {
		o.home = a
	}
	var last *entry
	for i := range edit.Before.Checks {
		if check := &edit.Before.Checks[i]; check.Inert == "" && !check.Incidental {
			last = &entry{test: edit.Before, check: check, outcome: removed, previous: last}
			a.entries = append(a.entries, last)
		}
	}
	return a
}
