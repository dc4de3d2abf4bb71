package delta

import (
	"bytes"
	"unicode"
)

// sharedTest is a test that is written the same on both sides.
type sharedTest struct {
	sides [2]piece
	// unique says that no other test has its name.
	unique bool
}

func sharedTests(texts [2][]byte, pieces [2][]piece) []sharedTest {
	before := make(map[string]piece, len(pieces[0]))
	for _, p := range pieces[0] {
		before[string(texts[0][p.start:p.end])] = p
	}
	named := make(map[string][2]int, len(pieces[1]))
	for i, text := range texts {
		for _, p := range pieces[i] {
			name := nameOf(text[p.start:p.body])
			counts := named[name]
			counts[i]++
			named[name] = counts
		}
	}
	var shared []sharedTest
	for _, now := range pieces[1] {
		test := texts[1][now.start:now.end]
		old, found := before[string(test)]
		// A new test may take the place of one with its name, and must not pass for its stub.
		counts := named[nameOf(texts[1][now.start:now.body])]
		if found && counts[1] <= counts[0] && isClosed(texts[1][now.body:now.end]) {
			delete(before, string(test))
			shared = append(shared, sharedTest{[2]piece{old, now}, counts == [2]int{1, 1}})
		}
	}
	return shared
}

// follows reports whether, on both sides, a test comes right after another and
// is indented and closed like it.
func (t sharedTest) follows(other sharedTest, texts [2][]byte) bool {
	for i, text := range texts {
		first, second := other.sides[i], t.sides[i]
		if first.next > second.start || len(bytes.TrimSpace(text[first.next:second.start])) > 0 ||
			indentOf(text[first.start:]) != indentOf(text[second.start:]) ||
			!bytes.Equal(bytes.TrimSpace(text[first.end:first.next]), bytes.TrimSpace(text[second.end:second.next])) {
			return false
		}
	}
	return true
}

// usesEdited reports whether what looks like an edited test is named elsewhere, as
// a fixture called test_client is. Any one test may then depend on it.
func usesEdited(texts [2][]byte, pieces [2][]piece, shared []sharedTest, rest []byte) bool {
	same := make(map[[2]int]bool, 2*len(shared))
	users := [][]byte{rest}
	for _, test := range shared {
		same[[2]int{0, test.sides[0].start}], same[[2]int{1, test.sides[1].start}] = true, true
		_, parameters, _ := bytes.Cut(lineAt(texts[1], test.sides[1].start), []byte("("))
		users = append(users, parameters)
	}
	edited := map[string]bool{}
	for i, text := range texts {
		for _, p := range pieces[i] {
			if !same[[2]int{i, p.start}] {
				edited[nameOf(text[p.start:p.body])] = true
			}
		}
	}
	for _, text := range users {
		for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if edited[string(word)] {
				return true
			}
		}
	}
	return false
}
