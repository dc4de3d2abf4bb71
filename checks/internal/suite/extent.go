package suite

import "slices"

// Extent is one measure of how much input a check is tried on: the turns of a
// counting loop, the examples of a property, or a bound of a generator. Larger is more.
type Extent struct {
	Name string
	Size float64
}

// Narrows reports whether a check is tried on less input than an earlier one
// that was prepared alike.
func (c *Check) Narrows(old *Check) bool {
	return c.History == old.History && slices.ContainsFunc(c.Extents, func(now Extent) bool {
		return slices.ContainsFunc(old.Extents, func(was Extent) bool { return was.Name == now.Name && now.Size < was.Size })
	})
}
