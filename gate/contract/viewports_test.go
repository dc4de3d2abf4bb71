package contract

import (
	"math"
	"strings"
	"testing"
)

func TestViewportSettingsOutOfRangeAreRefused(t *testing.T) {
	for want, err := range map[string]error{
		"web.widths has 0":            Web{Widths: []int{320, 0}}.validate(),
		"web.widths has 9000":         Web{Widths: []int{9000}}.validate(),
		"keep at most 12":             Web{Widths: make([]int, 13)}.validate(),
		"web.visual.threshold is -1":  Visual{Threshold: -1}.validate(),
		"web.visual.threshold is 100": Visual{Threshold: 100}.validate(),
		"web.visual.threshold is NaN": Visual{Threshold: math.NaN()}.validate(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
