package ledger

import "slices"

// recentRounds are what the next judgement compares with: the latest round,
// and the one before it in case the latest is judged again.
const recentRounds = 2

// Compact drops detail, oldest first, until the ledger fits or no detail is
// left. Every round keeps its head, verdict, score and counts, and waivers go
// last.
func (l Ledger) Compact(fits func(Ledger) bool) Ledger {
	for detailed := len(l.Rounds); !fits(l); detailed /= 2 {
		if detailed <= recentRounds {
			return l.compactRecent(fits)
		}
		l = l.edit(len(l.Rounds)-max(detailed/2, recentRounds), Round.row)
	}
	return l
}

func (l Ledger) compactRecent(fits func(Ledger) bool) Ledger {
	l = l.edit(len(l.Rounds), Round.withoutText)
	longest := 0
	for _, round := range l.Rounds {
		longest = max(longest, len(round.Findings))
	}
	for kept := longest; kept > 0 && !fits(l); {
		kept /= 2
		l = l.edit(len(l.Rounds), func(r Round) Round {
			r.Findings = r.Findings[:min(kept, len(r.Findings))]
			return r
		})
	}
	if !fits(l) {
		l = l.edit(len(l.Rounds), Round.row)
	}
	return l
}

// edit returns the ledger with its first count rounds changed.
func (l Ledger) edit(count int, change func(Round) Round) Ledger {
	l.Rounds = slices.Clone(l.Rounds)
	for i := range count {
		l.Rounds[i] = change(l.Rounds[i])
	}
	return l
}

// row keeps what the table of rounds shows, and the waivers.
func (r Round) row() Round {
	r.Merge, r.Tree, r.Stop, r.Breakdown, r.Checks = "", "", nil, nil, nil
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(e Entry) bool { return e.Waiver == nil })
	return r
}

// withoutText keeps what the stop conditions and the next tally need, with
// waived findings first.
func (r Round) withoutText() Round {
	r.Checks = slices.Clone(r.Checks)
	for i := range r.Checks {
		r.Checks[i].Headers, r.Checks[i].Viewports = nil, nil
	}
	var waived, open []Entry
	for _, entry := range r.Findings {
		switch {
		case entry.Waiver != nil:
			waived = append(waived, entry)
		case entry.State != StateFixed:
			open = append(open, Entry{ID: entry.ID, State: entry.State, Check: entry.Check, Rule: entry.Rule})
		}
	}
	r.Findings = slices.Concat(waived, open)
	return r
}
