package contract

import "fmt"

// Visual sets up the comparison of each page's looks with the base revision.
type Visual struct {
	// Enabled builds and serves the base revision, and compares screenshots.
	Enabled bool `yaml:"enabled" stricter:"more"`
	// Build lists the commands that prepare the base revision for serving. By
	// default they are the setup commands.
	Build []string `yaml:"build" stricter:"free"`
	// Masks lists CSS selectors of the parts that are not compared.
	Masks []string `yaml:"masks" stricter:"less"`
	// Threshold is the percentage of a page's pixels that may differ.
	Threshold float64 `yaml:"threshold" stricter:"less"`
}

func (v Visual) validate() error {
	if !(v.Threshold >= 0 && v.Threshold < 100) {
		return fmt.Errorf("web.visual.threshold is %v: give a percentage from 0 to below 100, such as 0.1", v.Threshold)
	}
	return nil
}

func validateWidths(widths []int) error {
	const narrowest, widest, most = 200, 3840, 12
	if len(widths) > most {
		return fmt.Errorf("web.widths has %d entries: keep at most %d", len(widths), most)
	}
	for _, width := range widths {
		if width < narrowest || width > widest {
			return fmt.Errorf("web.widths has %d: give CSS pixels from %d to %d", width, narrowest, widest)
		}
	}
	return nil
}
