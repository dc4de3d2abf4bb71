package contract

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// Settings is the contract's yaml block. A zero field means the default.
//
// Each field's `stricter` tag declares which change tightens the bar:
//
//	more    more items in a list or map, a higher number, or true
//	less    fewer items, a lower number, or false
//	a,b,c   the values allowed, loosest first
//	levels  a stricter level for each rule
//	wider   Paths that hold every file that they did
//	free    any change is allowed
//
// Any change to a field without the tag is a weakening. A `default` tag gives
// the value that a zero field stands for. Nested structs are compared field by
// field. A field tagged `standing:"only"` always keeps the standing contract's
// value; its `stricter` tag still says whether changing it needs a waiver.
type Settings struct {
	Setup    []string              `yaml:"setup" stricter:"more"`
	Timeout  time.Duration         `yaml:"timeout" stricter:"free" default:"20m"`
	Rules    map[string]gate.Level `yaml:"rules" stricter:"levels"`
	Ignore   []string              `yaml:"ignore" stricter:"less"`
	Criteria string                `yaml:"criteria" stricter:"list,require" default:"list"`
	Web      Web                   `yaml:"web"`
	Trials   Trials                `yaml:"trials"`
	Agents   Agents                `yaml:"agents"`
	GitHub   GitHub                `yaml:"github"`
	// ExplainedSuppressions is the level of a new one-line directive that names
	// its rule and gives a reason.
	ExplainedSuppressions gate.Level `yaml:"explained_suppressions" stricter:"warn,block" default:"block"`
	// FailClosed says which changes must bring a test that fails on the base's
	// code: those whose job contract's goal claims a fix, also those whose pull
	// request's title does, or all that change source.
	FailClosed string `yaml:"fail-closed" stricter:"goals,titles,always" default:"goals"`
	// Reset lists the commands that clear shared state, such as a database,
	// before each run of tests in a scratch tree.
	Reset []string `yaml:"reset" stricter:"more"`
	// Include names the folders of packages whose own contracts are part of the
	// standing bar.
	Include []string `yaml:"include" stricter:"more"`
}

func (s Settings) validate() error {
	for _, pattern := range s.Ignore {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("ignore has the broken pattern %q; close its brackets and braces", pattern)
		}
	}
	for _, pattern := range s.Include {
		if !doublestar.ValidatePattern(pattern) || !filepath.IsLocal(pattern) || strings.HasPrefix(pattern, "!") {
			return fmt.Errorf("include has %q; name a folder below this one, such as packages/api or packages/*", pattern)
		}
	}
	for _, command := range s.Reset {
		if _, err := parseShell(command); err != nil {
			return fmt.Errorf("reset has a command that is not valid bash (%w); correct %q", err, command)
		}
	}
	for _, command := range s.Setup {
		if _, err := parseShell(command); err != nil {
			return fmt.Errorf("setup has a command that is not valid bash (%w); correct %q", err, command)
		}
	}
	return nil
}

// Ignores reports whether the diff checks leave a path alone. A pattern that
// matches a folder covers everything in it.
func (s Settings) Ignores(name string) bool {
	return slices.ContainsFunc(s.Ignore, func(pattern string) bool {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}
