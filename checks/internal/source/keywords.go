package source

import (
	"bytes"
	"iter"
	"strings"
)

// Keywords finds any of many ASCII words in one quick pass, whatever their
// case. It is cheap to build, so it can stand before patterns that are not.
type Keywords struct {
	opens     [1 << 16 / 64]uint64
	byOpening map[uint16][]string
	short     []string
	// shortOpens has a bit for the folded first byte of each short word.
	shortOpens uint32
}

const openingSize = 3

// NewKeywords prepares a search for the words.
func NewKeywords(words ...string) *Keywords {
	k := &Keywords{byOpening: map[uint16][]string{}}
	for _, word := range words {
		if word == "" {
			continue
		}
		if len(word) < openingSize {
			k.short = append(k.short, word)
			k.shortOpens |= 1 << (word[0] & 31)
			continue
		}
		hash := roll(roll(roll(0, word[0]), word[1]), word[2])
		k.opens[hash/64] |= 1 << (hash % 64)
		k.byOpening[hash] = append(k.byOpening[hash], word)
	}
	return k
}

// roll keeps five bits of each of the last three bytes, which folds case.
func roll(hash uint16, b byte) uint16 { return (hash<<5 | uint16(b&31)) & 0x7FFF }

// In reports whether text holds one of the words.
func (k *Keywords) In(text []byte) bool {
	for range k.All(text) {
		return true
	}
	return false
}

// All yields the offset of each occurrence, and the word as it was given.
func (k *Keywords) All(text []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var hash uint16
		for end, b := range text {
			hash = roll(hash, b)
			at := end + 1 - openingSize
			if k.opens[hash/64]&(1<<(hash%64)) != 0 && at >= 0 && !yieldAt(text, at, k.byOpening[hash], yield) {
				return
			}
		}
		if len(k.short) == 0 {
			return
		}
		for at, b := range text {
			if k.shortOpens&(1<<(b&31)) != 0 && !yieldAt(text, at, k.short, yield) {
				return
			}
		}
	}
}

func yieldAt(text []byte, at int, words []string, yield func(int, string) bool) bool {
	for _, word := range words {
		if end := at + len(word); end <= len(text) && sameLetters(text[at:end], word) && !yield(at, word) {
			return false
		}
	}
	return true
}

func sameLetters(text []byte, word string) bool {
	return text[0]|0x20 == word[0]|0x20 && bytes.EqualFold(text, []byte(word))
}

// Fold returns text with each run of white space as one space, and none at the ends.
func Fold(text string) string { return strings.Join(strings.Fields(text), " ") }
