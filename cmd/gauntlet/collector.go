package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// headroom is the least garbage that is let build up between collections,
	// which spares a short run all of them.
	headroom = 32 << 20
	// leastGrowth is the percentage by which a large heap grows between
	// collections. The runtime's own 100 doubles the memory of a large change.
	leastGrowth = 40
	// smallestHeap is what the runtime takes a smaller heap to be.
	smallestHeap = 4 << 20
)

// paceCollector sets when the next garbage collection comes, now and after each
// one. A user's GOGC is left to hold.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}

func growthPercent(live uint64) int {
	return max(leastGrowth, int(100*headroom/max(live, smallestHeap)))
}
