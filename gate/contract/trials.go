package contract

import (
	"fmt"
	"time"
)

// Trials adjusts the API trials.
type Trials struct {
	// Threshold is the least holdout score that passes.
	Threshold float64 `yaml:"threshold" stricter:"more" default:"0.9"`
	// Holdout is a folder of more trials, outside the repository. It may refer
	// to environment variables as $NAME.
	Holdout string `yaml:"holdout" stricter:"more"`
	// Seed decides the probes' random values, and which are sent when there are
	// more than MaxProbes.
	Seed uint64 `yaml:"seed" default:"1"`
	// MaxProbes bounds each stage of each trial.
	MaxProbes int `yaml:"max_probes" stricter:"more" default:"300"`
	// Timeout bounds all the trials together.
	Timeout time.Duration `yaml:"timeout" stricter:"free" default:"10m"`
}

func (t Trials) validate() error {
	switch {
	case t.Threshold <= 0 || t.Threshold > 1:
		return fmt.Errorf("trials.threshold is %v: choose a share above 0 and up to 1, such as 0.9", t.Threshold)
	case t.MaxProbes < 1:
		return fmt.Errorf("trials.max_probes is %d: choose a number above 0", t.MaxProbes)
	}
	return nil
}
