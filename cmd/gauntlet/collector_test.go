package main

import "testing"

func TestASmallHeapGrowsByTheHeadroomAndALargeOneByAShare(t *testing.T) {
	for live, want := range map[uint64]int{0: 800, 16 << 20: 200, 64 << 20: 50, 1 << 30: leastGrowth} {
		if got := growthPercent(live); got != want {
			t.Errorf("%d live bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
