package viewports

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// Sighting is a finding on one page, before those with one cause on many pages
// are folded into one.
type Sighting struct {
	Finding gate.Finding `json:"finding"`
	// Likeness is equal for findings that have the same cause.
	Likeness string `json:"likeness"`
}

func sightingsOf(observations []observation) []Sighting {
	var found merger
	for _, seen := range observations {
		seen.report(&found)
	}
	return found.sightings
}

// Join mends a result that was put together from checks of some pages each, so
// that it reads as one check of them all. Pages lists their paths in order.
func Join(result *gate.Result, sightings []Sighting, pages []string, web contract.Web) {
	if len(result.Viewports) == 0 {
		return
	}
	compare := func(a string, aWidth int, b string, bWidth int) int {
		return cmp.Or(slices.Index(pages, pagePath(a))-slices.Index(pages, pagePath(b)), aWidth-bWidth)
	}
	slices.SortStableFunc(result.Viewports, func(a, b gate.ViewportOutcome) int { return compare(a.URL, a.Viewport, b.URL, b.Viewport) })
	slices.SortStableFunc(sightings, func(a, b Sighting) int {
		return compare(a.Finding.URL, a.Finding.Viewport, b.Finding.URL, b.Finding.Viewport)
	})
	var folded merger
	sighted := map[string]bool{}
	for _, seen := range sightings {
		folded.add(seen.Finding, seen.Likeness)
		sighted[seen.Finding.Rule] = true
	}
	others := slices.DeleteFunc(result.Findings, func(f gate.Finding) bool { return sighted[f.Rule] })
	slices.SortStableFunc(others, func(a, b gate.Finding) int { return compare(a.URL, a.Viewport, b.URL, b.Viewport) })
	result.Findings = append(folded.list(), others...)
	result.Summary = summary(len(result.Viewports)/len(devices(web.Widths)), web)
}

func summary(pages int, web contract.Web) string {
	return fmt.Sprintf("%s at %s", phrase.Count(pages, "page"), listWidths(widthsOf(devices(web.Widths))))
}
