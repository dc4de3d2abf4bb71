package delta

import (
	"cmp"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
)

const (
	// leastLikeness is how alike two tests must be to count as one, edited.
	leastLikeness = 0.45
	// A feature of more tests than mostHolders does not pick any of them out.
	// Leaving it out keeps the pairing linear.
	mostHolders    = 40
	mostCandidates = 8
)

// pair decides which test of the head each differing test of the base became.
func (d *Delta) pair() {
	var before, after []*suite.Test
	home := map[string]string{}
	for _, file := range d.Files {
		before, after = append(before, file.Before.differing...), append(after, file.After.differing...)
		for _, key := range file.kept {
			d.kept[key] = true
		}
		home[file.Old.Path], home[file.New.Path] = file.Path(), file.Path()
		file.Before.differing, file.After.differing, file.kept = nil, nil, nil
	}
	before, after = match(before, after, (*suite.Test).Fingerprint, func(_, moved *suite.Test) bool {
		for _, key := range appendKeys(nil, moved) {
			d.kept[key] = true
		}
		return true
	})
	address := func(t *suite.Test) uint64 { return suite.Mix(suite.HashText(home[t.Path]), suite.HashText(t.Name)) }
	uses := map[uint64]int{}
	for _, test := range slices.Concat(before, after) {
		uses[address(test)]++
	}
	before, after = match(before, after, address, func(old, now *suite.Test) bool {
		if uses[address(old)] == 2 {
			d.Edits = append(d.Edits, Edit{old, now})
		}
		return uses[address(old)] == 2
	})
	d.pairAlike(before, after, home)
	slices.SortStableFunc(d.Edits, func(a, b Edit) int {
		x, y := cmp.Or(a.Before, a.After), cmp.Or(b.Before, b.After)
		return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Line, y.Line))
	})
}

type candidate struct {
	old, now int
	likeness float64
}

func (d *Delta) pairAlike(before, after []*suite.Test, home map[string]string) {
	partner, taken := make([]*suite.Test, len(before)), make([]bool, len(after))
	candidates := candidates(before, after, home)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if partner[c.old] == nil && !taken[c.now] {
			partner[c.old], taken[c.now] = after[c.now], true
		}
	}
	for i, old := range before {
		d.Edits = append(d.Edits, Edit{old, partner[i]})
	}
	for i, now := range after {
		if !taken[i] {
			d.Edits = append(d.Edits, Edit{After: now})
		}
	}
}

func candidates(before, after []*suite.Test, home map[string]string) []candidate {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	profiles := make([]profile, len(after))
	holders := map[uint64][]int{}
	for i, test := range after {
		profiles[i] = profileOf(test)
		for _, feature := range profiles[i].keys(test, home) {
			holders[feature] = append(holders[feature], i)
		}
	}
	var found []candidate
	for i, old := range before {
		own := profileOf(old)
		for _, j := range likeliest(own.keys(old, home), holders) {
			likeness := own.likeness(profiles[j])
			if home[old.Path] == home[after[j].Path] && old.Name == after[j].Name {
				likeness += leastLikeness
			}
			if likeness >= leastLikeness && !isNewAndGuarded(old, after[j]) {
				found = append(found, candidate{i, j, likeness})
			}
		}
	}
	return found
}

// isNewAndGuarded reports whether a test that runs only on some platforms has
// neither the name nor all the literals of an old one. To pair the two would report a
// skip, where the question is what became of the old test.
func isNewAndGuarded(old, now *suite.Test) bool {
	if old.Name == now.Name || len(now.Skips) <= len(old.Skips) || !now.Runs() {
		return false
	}
	inputs := subject.NewUses()
	for _, check := range now.Checks {
		inputs.Add(check.Subject)
		inputs.Add(check.Expected)
	}
	for _, check := range old.Checks {
		for literal := range subject.NewUses(check.Subject, check.Expected).Literals {
			if !inputs.Literals[literal] {
				return true
			}
		}
	}
	return false
}

func likeliest(features []uint64, holders map[uint64][]int) []int {
	votes := map[int]int{}
	for _, feature := range features {
		if tests := holders[feature]; len(tests) <= mostHolders {
			for _, test := range tests {
				votes[test] += mostHolders / len(tests)
			}
		}
	}
	tests := make([]int, 0, len(votes))
	for test := range votes {
		tests = append(tests, test)
	}
	slices.SortFunc(tests, func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
	return tests[:min(len(tests), mostCandidates)]
}

// profile is what a test is made of, and what it is called.
type profile struct{ content, title suite.Features }

func profileOf(test *suite.Test) profile {
	var values []*suite.Value
	for _, step := range test.Steps {
		values = append(values, step.Value)
	}
	for _, check := range test.Checks {
		values = append(values, check.Subject, check.Expected)
	}
	var title []uint64
	for _, word := range subject.Words(test.Name) {
		if word != "test" {
			title = append(title, suite.HashText(word))
		}
	}
	slices.Sort(title)
	return profile{suite.FeaturesOf(values...), slices.Compact(title)}
}

// keys are what a test is looked up by. Those tied to its file stay telling when
// many files are alike.
func (p profile) keys(test *suite.Test, home map[string]string) []uint64 {
	keys := slices.Concat(p.content, p.title, suite.Features{suite.HashText(test.Name)})
	file := suite.HashText(home[test.Path])
	for _, key := range keys {
		keys = append(keys, suite.Mix(file, key))
	}
	return keys
}

func (p profile) likeness(other profile) float64 {
	content := p.content.Likeness(other.content)
	return max(content, 0.55*content+0.45*p.title.Likeness(other.title))
}
