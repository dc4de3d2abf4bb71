package contract

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Paths is a set of files, given as patterns. A pattern that matches a folder
// covers everything in it, and one that starts with ! takes files out. With no
// other pattern to take them from, the set starts as every file.
type Paths []string

const everyFile = "**"

var globSyntax = lazyRegexp(`[*?\[\]{}\\!]`)

// split parts the patterns that add files from those that take them out.
func (p Paths) split() (added, taken []string) {
	for _, pattern := range p {
		if rest, negated := strings.CutPrefix(pattern, "!"); negated {
			taken = append(taken, cleanPattern(rest))
		} else {
			added = append(added, cleanPattern(pattern))
		}
	}
	if len(added) == 0 {
		added = []string{everyFile}
	}
	return added, taken
}

func cleanPattern(pattern string) string {
	if pattern = strings.TrimSuffix(path.Clean(pattern), "/**"); pattern == "." || pattern == "/" {
		return everyFile
	}
	return pattern
}

func anyMatches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

// Has reports whether a file is in the set.
func (p Paths) Has(name string) bool {
	added, taken := p.split()
	return anyMatches(added, name) && !anyMatches(taken, name)
}

// Covers reports whether the set is known to hold every file of another.
func (p Paths) Covers(other Paths) bool {
	added, taken := p.split()
	otherAdded, otherTaken := other.split()
	return coversAll(added, otherAdded) && coversAll(otherTaken, taken)
}

func coversAll(wide, narrow []string) bool {
	return !slices.ContainsFunc(narrow, func(pattern string) bool {
		// All that a pattern matches lies under the part before its first wildcard.
		fixed := pattern
		if globSyntax().MatchString(pattern) {
			fixed, _ = doublestar.SplitPattern(pattern)
		}
		inside := fixed != "." && anyMatches(wide, fixed)
		return !inside && !slices.Contains(wide, pattern) && !slices.Contains(wide, everyFile)
	})
}

// From makes patterns that are written in a folder relative to the repository's
// root, as those with a leading slash already are.
func (p Paths) From(dir string) Paths {
	dir = globSyntax().ReplaceAllString(dir, `\$0`)
	var rooted Paths
	for _, pattern := range p {
		rest := strings.TrimPrefix(pattern, "!")
		sign := strings.TrimSuffix(pattern, rest)
		if path.IsAbs(rest) {
			rooted = append(rooted, sign+path.Join(".", rest))
		} else {
			rooted = append(rooted, sign+path.Join(dir, rest))
		}
	}
	return rooted
}

// OrWithin returns the set with its own folder as the start, if it only takes
// files out.
func (p Paths) OrWithin() Paths {
	if slices.ContainsFunc(p, func(pattern string) bool { return !strings.HasPrefix(pattern, "!") }) {
		return p
	}
	return append(Paths{"."}, p...)
}

func (p Paths) String() string { return strings.Join(p, ",") }

func (p Paths) check(key string) error {
	for _, pattern := range p {
		if rest := strings.TrimPrefix(pattern, "!"); rest == "" || !doublestar.ValidatePattern(rest) {
			return fmt.Errorf("%s has the broken pattern %q; write it like web/** or !**/*.md, with its brackets and braces closed", key, pattern)
		}
	}
	return nil
}
