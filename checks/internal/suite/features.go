package suite

import (
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Features is a sorted set of hashes that says how alike two things are.
type Features []uint64

// FeaturesOf collects the names, literals and calls in values.
func FeaturesOf(values ...*Value) Features {
	seen := map[uint64]bool{}
	var features Features
	var collect func(v *Value)
	collect = func(v *Value) {
		if v == nil || seen[v.Hash] {
			return
		}
		seen[v.Hash] = true
		if v.Kind == tree.KindCall {
			features = append(features, v.Hash)
		}
		if v.Text != "" && v.Kind != tree.KindOp {
			features = append(features, HashText(v.Text))
		}
		for _, arg := range v.Args {
			collect(arg)
		}
	}
	for _, v := range values {
		collect(v)
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// Likeness is the share of features that two sets have in common, from 0 to 1.
func (f Features) Likeness(other Features) float64 {
	common := 0
	for i, j := 0, 0; i < len(f) && j < len(other); {
		switch {
		case f[i] < other[j]:
			i++
		case f[i] > other[j]:
			j++
		default:
			common, i, j = common+1, i+1, j+1
		}
	}
	return 2 * float64(common) / float64(max(1, len(f)+len(other)))
}
