package redact

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"
)

const (
	gramLength = 4
	maxStride  = 32
	filterBits = 18
)

// index finds many patterns at a cost that barely depends on their number.
// Any match covers one of the four-byte grams that lie a stride apart in the
// text, so only those grams are looked up. A nil index finds nothing.
type index struct {
	sorted  []string
	longest int
	stride  int
	starts  [256]bool
	filter  [1 << filterBits / 64]uint64
	grams   map[uint32][]anchor
}

// anchor is the place of a gram in a pattern.
type anchor struct {
	pattern string
	offset  int
}

type span struct{ start, end int }

func newIndex(sorted []string) *index {
	x := &index{sorted: sorted, stride: maxStride, grams: map[uint32][]anchor{}}
	for _, pattern := range sorted {
		x.longest = max(x.longest, len(pattern))
		x.stride = min(x.stride, len(pattern)-gramLength+1)
		x.starts[pattern[0]] = true
	}
	for _, pattern := range sorted {
		for offset := range x.stride {
			gram := binary.LittleEndian.Uint32([]byte(pattern[offset : offset+gramLength]))
			word, bit := filterSlot(gram)
			x.filter[word] |= bit
			x.grams[gram] = append(x.grams[gram], anchor{pattern, offset})
		}
	}
	return x
}

func filterSlot(gram uint32) (word uint32, bit uint64) {
	hash := gram * 0x9e3779b1 >> (32 - filterBits)
	return hash / 64, 1 << (hash % 64)
}

// find lists every match, overlapping ones too, by where they start.
func (x *index) find(text []byte) []span {
	if x == nil {
		return nil
	}
	var found []span
	for at := 0; at+gramLength <= len(text); at += x.stride {
		gram := binary.LittleEndian.Uint32(text[at:])
		if word, bit := filterSlot(gram); x.filter[word]&bit == 0 {
			continue
		}
		for _, candidate := range x.grams[gram] {
			start := at - candidate.offset
			end := start + len(candidate.pattern)
			if start >= 0 && end <= len(text) && string(text[start:end]) == candidate.pattern {
				found = append(found, span{start, end})
			}
		}
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return found
}

// unfinished is the first place from which the rest of text could still grow
// into a pattern, or the length of text.
func (x *index) unfinished(text []byte) int {
	if x == nil {
		return len(text)
	}
	end := string(text[max(len(text)-x.longest+1, 0):])
	for ; end != ""; end = end[1:] {
		if !x.starts[end[0]] {
			continue
		}
		next := sort.Search(len(x.sorted), func(i int) bool { return x.sorted[i] > end })
		if next < len(x.sorted) && strings.HasPrefix(x.sorted[next], end) {
			break
		}
	}
	return len(text) - len(end)
}
