package secrets

import (
	"bytes"
	"sort"
	"strings"
)

// lineIndex knows where a document's lines start, and which of them are added.
type lineIndex struct {
	// starts ends with the length of the text.
	starts []int
	added  []bool
}

func indexLines(doc document) lineIndex {
	earlier := map[string]bool{}
	for line := range strings.Lines(string(doc.earlier)) {
		earlier[line] = true
	}
	index := lineIndex{starts: []int{0}}
	for line := range bytes.Lines(doc.text) {
		index.added = append(index.added, !earlier[string(line)])
		index.starts = append(index.starts, index.starts[len(index.starts)-1]+len(line))
	}
	return index
}

// around returns the line at an offset with the next one, if either is added:
// a value may stand on the line below its name.
func (x lineIndex) around(offset int) (passage, bool) {
	first := sort.SearchInts(x.starts, offset+1) - 1
	last := min(first+1, len(x.added)-1)
	return passage{x.starts[first], x.starts[last+1], first + 1}, x.added[first] || x.added[last]
}
