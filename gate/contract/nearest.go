package contract

import (
	"slices"
	"strings"
)

// nearest returns the name that is most like a mistaken one.
func nearest(mistaken string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	mistaken = strings.ToLower(mistaken[:min(len(mistaken), 100)])
	cost := func(name string) int {
		if strings.Contains(name, mistaken) || strings.Contains(mistaken, name) {
			return min(editDistance(mistaken, name), 2)
		}
		return editDistance(mistaken, name)
	}
	return slices.MinFunc(names, func(a, b string) int { return cost(a) - cost(b) })
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
