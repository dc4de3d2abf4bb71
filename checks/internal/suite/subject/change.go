// Package subject tells how a change alters the code under test, in any
// language. It works on tokens and needs no grammar, so its answers are
// estimates, and where it cannot tell it says that the code changed.
package subject

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// File is both sides of a changed file, less any tests in it.
type File struct {
	git.File
	Before, After []byte
}

// Change is what a change does to everything but its test code.
type Change struct {
	// removed and added are the units that have no equal on the other side.
	removed, added []unit
	// parts are the same, with classes cut into their members.
	parts []unit
	// logs says that some of those write to a log, which parts leave out.
	logs bool
	// types says that some of them are types, which parts leave out too.
	types bool
	// tools are the linters and formatters whose versions changed.
	tools []string
	// spelled holds the literals in parts, and testedFor the texts that they compare with.
	spelled, testedFor map[string]bool
	// arrived holds the outermost names that the added units declare.
	arrived map[string]bool
	// existed holds the names that the removed parts declare.
	existed map[string]bool
	// opaque says that a dependency or something else with unknown users changed.
	opaque         bool
	real, rewrites bool
	// branches maps each name that a changed unit declares to the number of
	// branches that it gained, and allBranches is that number for all the units.
	branches    map[string]int
	allBranches int
	// deprecations maps each name to the number of such warnings that it gained.
	deprecations map[string]int

	successors []Successor
	// nameWords tell the old names and paths of code from the new.
	nameWords map[string]bool

	// released is the project's own new version, if it has one.
	released string

	// deleted holds the stems of the source files that are gone.
	deleted map[string]bool
	// undeclared holds the names that lost a declaration, and unused those that no
	// changed file mentions any more.
	undeclared, unused map[string]bool
	// lost and gained hold the literals and words that only one side has.
	lost, gained vocabulary

	head *git.Tree
	// These keep the results of searches of the head.
	searches            int
	mentioned, declared map[string]bool
	constants           map[string]*suite.Value
	reach               *reach
}

// Matters reports whether a file can alter what a test sees.
func Matters(name string) bool { return roleOf(name) != bystander }

// NewChange compares the files of a change.
func NewChange(head *git.Tree, files []File) *Change {
	c := &Change{head: head, deleted: map[string]bool{}, mentioned: map[string]bool{}, declared: map[string]bool{}, branches: map[string]int{}, deprecations: map[string]int{}}
	c.constants, c.nameWords = map[string]*suite.Value{}, map[string]bool{}
	var before, after []unit
	var manifests []File
	for _, file := range files {
		switch {
		case file.New.Kind == git.Submodule, file.New.Kind == git.Symlink:
			c.opaque = true
		case source.IsBinary(file.Before) || source.IsBinary(file.After):
			c.opaque = c.opaque || !bytes.Equal(file.Before, file.After)
		case roleOf(file.Path()) == dependencies:
			manifests = append(manifests, file)
		default:
			before = append(before, split(file.Old.Path, string(file.Before))...)
			after = append(after, split(file.New.Path, string(file.After))...)
			if file.New.Kind == git.Absent && roleOf(file.Old.Path) == code {
				c.deleted[Stem(file.Old.Path)] = true
			}
			if file.Old.Path != file.New.Path && file.Old.Path != "" && file.New.Path != "" {
				c.opaque = c.opaque || roleOf(file.Path()) != code
				c.noteNewName(file.Old.Path, file.New.Path)
			}
		}
	}
	c.compareManifests(manifests)
	c.removed, c.added = unmatched(before, after), unmatched(after, before)
	removedParts, addedParts := partsOf(c.removed), partsOf(c.added)
	c.findSuccessors(removedParts, addedParts)
	c.findChangedParts(removedParts, addedParts)
	c.indexParts()
	c.undeclared, c.unused = c.lostDeclarations(), lostNames(c.removed, after)
	c.real, c.rewrites = c.isReal(), takesAway(c.removed, c.added, c.undeclared)
	c.countBranches()
	c.lost, c.gained = surplus(c.removed, c.added), surplus(c.added, c.removed)
	c.keepWordsInUse(removedParts, after)
	c.keepRewordedTexts()
	for name, gone := range c.undeclared {
		for _, word := range Words(name) {
			c.lost.words[word] = c.lost.words[word] && gone // A rename drops no behaviour.
		}
	}
	return c
}

func unmatched(units, others []unit) []unit {
	counts := map[uint64]int{}
	for _, other := range others {
		counts[other.hash]++
	}
	var left []unit
	for _, u := range units {
		if counts[u.hash]--; counts[u.hash] < 0 {
			left = append(left, u)
		}
	}
	return left
}

// lostDeclarations leaves out names that were only changed for others.
func (c *Change) lostDeclarations() map[string]bool {
	balance := map[string]int{}
	for _, u := range c.removed {
		for _, name := range u.declares {
			balance[name]--
		}
	}
	for _, u := range c.added {
		for _, name := range u.declares {
			balance[name]++
		}
	}
	renamed := map[uint64]bool{}
	for _, u := range c.added {
		for _, name := range u.declares {
			if balance[name] > 0 {
				renamed[u.shapeAfter(name)] = true
			}
		}
	}
	lost := map[string]bool{}
	for _, u := range c.removed {
		for _, name := range u.declares {
			if balance[name] < 0 {
				lost[name] = !renamed[u.shapeAfter(name)]
			}
		}
	}
	return lost
}

func lostNames(removed, remaining []unit) map[string]bool {
	lost := map[string]bool{}
	for _, u := range removed {
		for _, t := range u.tokens {
			if t.kind == identifier || t.kind == quoted && u.isImport() {
				lost[t.text] = true
			}
		}
	}
	for _, u := range remaining {
		for _, t := range u.tokens {
			if t.kind == identifier || t.kind == quoted {
				delete(lost, t.text)
			}
		}
	}
	return lost
}

// Real reports whether anything that a test could see has changed: more than
// comments, layout, the names of locals, and new functions that nothing calls.
func (c *Change) Real() bool { return c.real }

func (c *Change) isReal() bool {
	if len(c.parts) == 0 {
		return c.opaque
	}
	return c.opaque || slices.ContainsFunc(c.removed, func(u unit) bool { return !u.isImport() }) ||
		slices.ContainsFunc(c.added, func(u unit) bool { return !u.isPlainFunction() && !u.isConstant() && !u.isImport() }) ||
		c.swapsImports()
}

// Rewrites reports whether the change takes any code away, as opposed to only
// adding some. Old behaviour seldom ends without that.
func (c *Change) Rewrites() bool { return c.rewrites }

func takesAway(removed, added []unit, undeclared map[string]bool) bool {
	balance := map[string]int{}
	for sign, units := range map[int][]unit{-1: removed, 1: added} {
		for _, u := range units {
			for _, t := range u.tokens {
				balance[t.text] += sign
			}
		}
	}
	for text, count := range balance {
		if gone, declared := undeclared[text]; count < 0 && (gone || !declared) {
			return true
		}
	}
	return false
}

// swapsImports reports whether imports were changed and not merely reordered,
// or added for new code.
func (c *Change) swapsImports() bool {
	for text := range lostNames(c.removed, c.added) {
		if !importKeywords[text] {
			return true
		}
	}
	return len(c.added) > 0 && len(c.removed) == 0 && !slices.ContainsFunc(c.added, func(u unit) bool { return !u.isImport() })
}

func (u *unit) mentions(text string) bool {
	// A string may hold code, between braces or after a $.
	return slices.ContainsFunc(u.tokens, func(t token) bool {
		return t.text == text || t.kind == quoted && strings.ContainsAny(t.text, "{$") && strings.Contains(t.text, text)
	})
}

// DeletesFileOf reports whether the change deletes the source file that a test
// file, or a module that it imports, is named after.
func (c *Change) DeletesFileOf(name string) bool {
	return c.deleted[Stem(name)] || c.deleted[strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))] && !strings.Contains(name, "/")
}

func (c *Change) countBranches() {
	for sign, units := range map[int][]unit{-1: c.removed, 1: c.added} {
		for _, u := range units {
			count := sign * u.branches()
			c.allBranches += count
			for _, name := range u.declares {
				c.branches[name] += count
			}
			for _, name := range u.deprecates() {
				c.deprecations[name] += sign
			}
		}
	}
}
