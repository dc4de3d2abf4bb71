package contract

import "time"

// Agents names the coding agents. Each is a preset's name or a command that
// reads a prompt on standard input. They come only from the standing contract,
// since a change must not choose its own judge.
type Agents struct {
	// Builder writes the change in `gauntlet loop`, and repairs in `gauntlet review`.
	Builder string `yaml:"builder" stricter:"free" standing:"only"`
	// BuilderModel names the model that writes this repository's changes.
	BuilderModel string `yaml:"builder_model" stricter:"free" standing:"only"`
	// Critic scores the change.
	Critic string `yaml:"critic" stricter:"more" standing:"only"`
	// Attacker writes plans that probe the API in `gauntlet trials run`.
	Attacker string `yaml:"attacker" stricter:"more" standing:"only"`
	// Inspector turns the results of the attacker's plans into findings.
	Inspector string `yaml:"inspector" stricter:"more" standing:"only"`
	// Holdout writes a plan for each blocker of a trial that is only a sentence.
	Holdout string `yaml:"holdout" stricter:"more" standing:"only"`
	// Timeout bounds each call of an agent.
	Timeout time.Duration `yaml:"timeout" stricter:"free" default:"20m"`
	// Secrets names the environment variables that only agents get.
	Secrets []string `yaml:"secrets" stricter:"more" standing:"only"`
}
