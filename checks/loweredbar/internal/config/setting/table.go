// Package setting knows which way each setting of a tool is looser, and finds
// the settings that a change loosens. The knowledge is data, in tools/.
package setting

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// direction says how a setting gets looser; tools/README.md describes each.
type direction string

const (
	floor    direction = "floor"
	ceiling  direction = "cap"
	strict   direction = "strict"
	lax      direction = "lax"
	level    direction = "level"
	exclude  direction = "exclude"
	disable  direction = "disable"
	filter   direction = "filter"
	include  direction = "include"
	enable   direction = "enable"
	preset   direction = "preset"
	args     direction = "args"
	warnings direction = "warnings"
	toggle   direction = "switch"
	file     direction = "file"
)

// directions is in the order in which keys are tried.
var directions = []direction{floor, ceiling, strict, lax, level, exclude, disable, filter, include, enable, preset, args, warnings, toggle, file}

func (d direction) isNumber() bool { return d == floor || d == ceiling }
func (d direction) isSwitch() bool { return d == strict || d == lax }
func (d direction) isScalar() bool { return d.isNumber() || d.isSwitch() || d == level }

type tool struct {
	Name       string            `yaml:"tool"`
	Does       string            `yaml:"does"`
	Words      string            `yaml:"words"`
	Files      string            `yaml:"files"`
	FirstWins  bool              `yaml:"firstWins"`
	SideBySide bool              `yaml:"sideBySide"`
	Programs   string            `yaml:"programs"`
	Scope      string            `yaml:"scope"`
	Retired    string            `yaml:"retired"`
	Assumes    []assumption      `yaml:"assumes"`
	NewRules   *newRules         `yaml:"newRules"`
	Inherits   inheritance       `yaml:"inherits"`
	Baseline   bool              `yaml:"baseline"`
	Keys       map[string]string `yaml:",inline"`

	specs func() []*spec
}

func (t *tool) takesFlagsOf(program string) bool {
	return slices.Contains(strings.Fields(t.Programs), program)
}

func (t *tool) hasRetired(rule string) bool { return slices.Contains(strings.Fields(t.Retired), rule) }

type assumption struct{ Key, Rules, When, Unless string }

func (t *tool) words() []string {
	if t.Words == "" {
		return []string{strings.ToLower(t.Name)}
	}
	return strings.Fields(t.Words)
}

// spec is one known key or flag.
type spec struct {
	direction direction
	pattern   *regexp.Regexp
	isFlag    bool
	// index is the one position in a list at which the value counts, or -1.
	index          int
	fallback, name string
}

//go:embed tools/*.yaml
var toolFiles embed.FS

// tools panics on a malformed table, which a test rules out.
var tools = sync.OnceValue(func() []*tool {
	entries, _ := toolFiles.ReadDir("tools")
	var all []*tool
	for _, entry := range entries {
		content, _ := toolFiles.ReadFile("tools/" + entry.Name())
		var listed []*tool
		if err := yaml.Unmarshal(content, &listed); err != nil {
			panic(fmt.Errorf("%s: %w", entry.Name(), err))
		}
		all = append(all, listed...)
	}
	for _, t := range all {
		t.specs = sync.OnceValue(t.compile)
	}
	return all
})

var specSyntax = regexp.MustCompile(`^([^\[=>]*)(?:\[(\d)\])?(?:=([^>]*))?(?:>(.*))?$`)

func (t *tool) compile() []*spec {
	var specs []*spec
	for _, d := range directions {
		for _, written := range strings.Fields(t.Keys[string(d)]) {
			parts := specSyntax.FindStringSubmatch(written)
			s := &spec{direction: d, index: -1, fallback: parts[3], name: parts[4]}
			if parts[2] != "" {
				s.index, _ = strconv.Atoi(parts[2])
			}
			s.isFlag = strings.IndexAny(strings.TrimPrefix(parts[1], "{"), "-/") == 0
			if s.isFlag {
				s.pattern = regexp.MustCompile("^-?" + flagPattern.Replace(parts[1]) + "$")
			} else {
				s.pattern = regexp.MustCompile("(?i)^" + keyPattern(parts[1]) + "$")
			}
			specs = append(specs, s)
		}
	}
	return specs
}

// separator joins the keys of a path, which may themselves hold dots.
const separator = "\x00"

var (
	flagPattern = strings.NewReplacer("{", "(?:", "}", ")", ",", "|", ".", `\.`, "*", ".*")
	pathPattern = strings.NewReplacer("**.", `(?:.*\x00)?`, "**", `.*`, "{", "(?P<choice>", "}", ")", ",", "|", ".", `[.\x00]`,
		"*", `(?P<name>[^\x00]*)`, "@", `(?P<scope>[^\x00]+)`, "-", "[-_]", "_", "[-_]", "?", ".")
)

func keyPattern(written string) string { return pathPattern.Replace(written) }

// keyOf is what tells a setting apart from others, however it is written.
func (s *spec) keyOf(name string) string {
	if s.name != "" && s.name != "*" && s.name != "^" {
		return fold(s.name)
	}
	return fold(name)
}

// match returns the written name and the scope of the setting at a path of keys.
func (s *spec) match(keys string) (name, scope string, ok bool) {
	spans := s.pattern.FindStringSubmatchIndex(keys)
	if spans == nil {
		return "", "", false
	}
	last := strings.LastIndex(keys, separator) + 1
	var parts []string
	for i, group := range s.pattern.SubexpNames() {
		start, end := spans[2*i], spans[2*i+1]
		switch {
		case start == end:
		case group == "scope":
			scope = keys[start:end]
		case start < last && (group == "name" || (group == "choice" && s.name == "*" && !strings.Contains(keys[start:end], separator))):
			parts = append(parts, keys[start:end])
		}
	}
	if s.name == "^" && len(parts) > 0 {
		return parts[len(parts)-1], scope, true
	}
	return strings.Join(append(parts, keys[last:]), " "), scope, true
}
