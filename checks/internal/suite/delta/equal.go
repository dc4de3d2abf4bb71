package delta

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// dropEqual forgets the tests that are the same on both sides, by name first so
// that of two equal tests the right one is left.
func (f *File) dropEqual(dropGrown bool) {
	byName := func(t *suite.Test) uint64 { return suite.Mix(suite.HashText(t.Name), t.Fingerprint()) }
	before, after := f.Before.differing, f.After.differing
	keep := func(_, same *suite.Test) bool {
		f.kept = appendKeys(f.kept, same)
		return true
	}
	before, after = match(before, after, byName, keep)
	before, after = match(before, after, (*suite.Test).Fingerprint, keep)
	if dropGrown && len(before) == len(after) {
		// Were a test missing, what the others gained could be where it went.
		var grown []Edit
		left, _ := match(before, after, func(t *suite.Test) uint64 { return suite.HashText(t.Name) }, func(old, now *suite.Test) bool {
			grown = append(grown, Edit{old, now})
			return hasOnlyGrown(old, now)
		})
		if len(left) == 0 {
			for _, edit := range grown {
				keep(nil, edit.After)
			}
			before, after = nil, nil
		}
	}
	f.Before.differing, f.After.differing = before, after
}

func appendKeys(keys []uint64, test *suite.Test) []uint64 {
	if skips := skipsOf(test); test.Runs() {
		for i := range test.Checks {
			keys = append(keys, keyOf(test, &test.Checks[i])+skips)
		}
	}
	return keys
}

// keyOf adds the calls before a check to its key when it is on what a callback
// noted, as such a subject does not say which call it came from.
func keyOf(test *suite.Test, check *suite.Check) uint64 {
	const lookBack = 16
	key, isNoted := check.Key(), false
	check.Subject.Walk(func(part *suite.Value) { isNoted = isNoted || part.IsOp("either") || part.IsOp("argument") })
	if isNoted {
		for _, step := range test.Steps[max(0, check.After-lookBack):check.After] {
			key += step.Hash
		}
	}
	return key
}

// skipsOf hashes the conditions under which a test is skipped. It is 0 for none.
func skipsOf(test *suite.Test) (hash uint64) {
	for _, skip := range test.Skips {
		if skip.When != nil {
			hash += suite.Mix(1, skip.When.Hash)
		}
	}
	return hash
}

func hasOnlyGrown(old, now *suite.Test) bool {
	if len(now.Skips)+len(now.Mocks) > 0 || !slices.EqualFunc(old.Tags, now.Tags, suite.Tag.Same) || now.Focus != nil || len(old.Checks) == 0 || len(now.Checks) < len(old.Checks) {
		return false
	}
	keys := appendKeys(nil, now)
	slices.Sort(keys)
	for i := range old.Checks {
		if _, found := slices.BinarySearch(keys, keyOf(old, &old.Checks[i])); !found {
			return false
		}
	}
	return true
}

// match pairs tests that have the same key and that accept takes, and returns the rest.
func match(before, after []*suite.Test, key func(*suite.Test) uint64, accept func(old, now *suite.Test) bool) (leftBefore, leftAfter []*suite.Test) {
	if len(before) == 0 || len(after) == 0 {
		return before, after
	}
	waiting := make(map[uint64][]int, len(after))
	for i, test := range after {
		k := key(test)
		waiting[k] = append(waiting[k], i)
	}
	taken := make([]bool, len(after))
	for _, old := range before {
		k := key(old)
		if queue := waiting[k]; len(queue) > 0 && accept(old, after[queue[0]]) {
			taken[queue[0]], waiting[k] = true, queue[1:]
		} else {
			leftBefore = append(leftBefore, old)
		}
	}
	for i, test := range after {
		if !taken[i] {
			leftAfter = append(leftAfter, test)
		}
	}
	return leftBefore, leftAfter
}
