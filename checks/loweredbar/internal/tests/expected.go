package tests

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/subject"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// compareExpected says whether two expected values are known to differ. Values
// of different forms, such as a literal and a constant, may well be equal.
func compareExpected(old, now *suite.Value) outcome {
	switch {
	case old == nil || now == nil || old.Same(now):
		return holds
	case isWildcard(now) && !isWildcard(old), old.Kind != now.Kind && hidesValue(old, now), len(old.Args) != len(now.Args) && hidesValue(old, now):
		return looser
	case old.IsScalar() && now.IsScalar():
		if old.IsZero() && now.IsZero() && (old.Is(tree.KindNil) || now.Is(tree.KindNil)) {
			return holds
		}
		return rewritten
	case old.IsZero() && now.IsZero():
		return holds
	case old.Is(tree.KindNil) && !now.Computed, now.Is(tree.KindNil) && !old.Computed:
		return rewritten
	case isData(old) && isData(now) && old.Kind != now.Kind:
		return compareLeaves(old, now)
	case old.Kind != now.Kind:
		return holds
	case old.Kind == tree.KindRecord:
		return compareRecords(old, now)
	case old.Kind == tree.KindName, old.Kind == tree.KindMember && old.Args[0].Same(now.Args[0]):
		return rewritten
	case old.Kind == tree.KindList && len(old.Args) != len(now.Args):
		return rewritten
	case old.Text != now.Text || len(old.Args) != len(now.Args), old.Kind == tree.KindCall && !old.Args[0].Same(now.Args[0]):
		return holds
	}
	result := holds
	for i := range old.Args {
		result = max(result, compareExpected(old.Args[i], now.Args[i]))
	}
	return result
}

func isData(v *suite.Value) bool {
	return v.IsScalar() || (v.Is(tree.KindList) || v.Is(tree.KindRecord)) && !v.Computed
}

func isWildcard(v *suite.Value) bool {
	return v.IsOp("any") || v.IsOp("approx") || v.IsOp("subset") || v.IsOp("contains") || v.IsOp("matches") || v.Is(tree.KindName) && (v.Text == "ANY" || v.Text == "Anything")
}

// hidesValue reports whether a wildcard has come and a literal has gone.
func hidesValue(old, now *suite.Value) bool {
	wildcards := 0
	for sign, v := range map[int]*suite.Value{-1: old, 1: now} {
		v.Walk(func(part *suite.Value) {
			if isWildcard(part) {
				wildcards += sign
			}
		})
	}
	return wildcards > 0 && len(missing(literals(old), literals(now))) > 0
}

func compareRecords(old, now *suite.Value) outcome {
	fields := map[uint64]*suite.Value{}
	for _, field := range now.Args {
		if !field.Is(tree.KindPair) {
			return compareLeaves(old, now)
		}
		fields[field.Args[0].Hash] = field.Args[1]
	}
	result := holds
	for _, field := range old.Args {
		if !field.Is(tree.KindPair) {
			return compareLeaves(old, now)
		}
		if other, kept := fields[field.Args[0].Hash]; kept {
			result = max(result, compareExpected(field.Args[1], other))
			delete(fields, field.Args[0].Hash)
		} else if !field.Args[1].IsZero() {
			result = max(result, rewritten)
		}
	}
	for _, added := range fields {
		if !added.IsZero() {
			result = max(result, rewritten)
		}
	}
	return result
}

// compareLeaves compares values by their literals alone.
func compareLeaves(old, now *suite.Value) outcome {
	if len(missing(subject.NewUses(old).Literals, subject.NewUses(now).Literals)) > 0 && !now.Computed {
		return rewritten
	}
	return holds
}

// missing lists the members of a set that another lacks.
func missing(from, in map[string]bool) []string {
	var absent []string
	for member := range from {
		if !in[member] {
			absent = append(absent, member)
		}
	}
	slices.Sort(absent)
	return absent
}

func leaves(v *suite.Value) (count int) {
	v.Walk(func(part *suite.Value) {
		if part.IsScalar() {
			count++
		}
	})
	return count
}

// headOf is the last thing that a value reads or calls.
func headOf(v *suite.Value) string {
	switch {
	case v == nil:
		return ""
	case v.Kind == tree.KindCall:
		return headOf(v.Args[0])
	case v.Kind == tree.KindIndex && !v.Args[0].Is(tree.KindCall):
		return headOf(v.Args[0]) + "[" + v.Args[1].Text + "]"
	case v.Kind == tree.KindIndex, v.IsOp("each"), v.IsOp("error"):
		return headOf(v.Arg(0))
	case v.IsOp("either"):
		return headOf(v.Arg(1))
	case v.IsOp("len"), v.IsOp("message"):
		return v.Text + " " + headOf(v.Arg(0))
	}
	return v.Text
}

// ownerOf is the value that another is a part or a view of, or nil.
func ownerOf(v *suite.Value) *suite.Value {
	switch {
	case v.Is(tree.KindMember), v.Is(tree.KindIndex), v.Is(tree.KindOp) && !v.IsOp("either") && !v.IsOp("||") && !v.IsOp("argument"):
		return v.Arg(0)
	case v.Is(tree.KindCall) && v.Args[0].Is(tree.KindMember):
		return v.Args[0].Args[0]
	}
	return nil
}

// project returns what expected says about a part of whole, or nil if that is not known.
func project(part, whole, expected *suite.Value) *suite.Value {
	if part.Same(whole) {
		return expected
	}
	owner := ownerOf(part)
	if owner == nil {
		return nil
	}
	outer := project(owner, whole, expected)
	switch {
	case (outer.Is(tree.KindRecord) || outer.Is(tree.KindCall)) && part.Is(tree.KindMember):
		return outer.Field(part.Text)
	case outer.Is(tree.KindList) && part.IsOp("len"):
		return suite.NewValue(tree.KindNumber, strconv.Itoa(len(outer.Args)))
	case outer.Is(tree.KindList) && part.Is(tree.KindIndex):
		if at, err := strconv.Atoi(part.Args[1].Text); err == nil && at >= 0 {
			return outer.Arg(at)
		}
	}
	return nil
}

// followsInput reports whether the way in which an expected value changed also
// shows in the way that the test's input did.
func followsInput(oldInput, newInput, oldExpected, newExpected map[string]bool) bool {
	lostIn, gainedIn := missing(oldInput, newInput), missing(newInput, oldInput)
	lost, gained := missing(oldExpected, newExpected), missing(newExpected, oldExpected)
	lostFollows, gainedFollows := sharesText(lost, lostIn, gainedIn), sharesText(gained, gainedIn, lostIn)
	return lostFollows && (gainedFollows || len(gainedIn) == 0 || len(gained) == 0) || gainedFollows && (len(lostIn) == 0 || len(lost) == 0)
}

// sharesText reports whether one of texts holds, or has a word of, an input that others lack.
func sharesText(texts, inputs, others []string) bool {
	const most = 50
	stale := subject.Words(strings.Join(others, " "))
	for _, input := range inputs[:min(len(inputs), most)] {
		words := slices.DeleteFunc(subject.Words(input), func(word string) bool { return slices.Contains(stale, word) })
		for _, text := range texts[:min(len(texts), most)] {
			if text == input || len(input) > 2 && strings.Contains(text, input) || len(text) > 2 && strings.Contains(input, text) {
				return true
			}
			if slices.ContainsFunc(subject.Words(text), func(word string) bool { return slices.Contains(words, word) }) {
				return true
			}
		}
	}
	return false
}
