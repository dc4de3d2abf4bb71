package subject

import (
	"context"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
)

// Uses is what a test, or a part of one, refers to.
type Uses struct {
	Names, Modules, Literals map[string]bool
	// Title is prose about the test.
	Title string
	// output says that it reads what was printed or logged.
	output bool
	// types says that it checks a type.
	types bool
}

// NewUses collects the names and literals in values.
func NewUses(values ...*suite.Value) *Uses {
	uses := &Uses{Names: map[string]bool{}, Modules: map[string]bool{}, Literals: map[string]bool{}}
	for _, v := range values {
		uses.Add(v)
	}
	return uses
}

// Add collects the names and literals in a value.
func (u *Uses) Add(v *suite.Value) {
	v.Walk(func(part *suite.Value) {
		switch part.Kind {
		case tree.KindName, tree.KindMember, tree.KindRecord:
			u.Names[part.Text] = true
			if part.Module != "" {
				u.Modules[part.Module] = true
			}
		case tree.KindPair:
			u.Names[part.Args[0].Text] = true
		case tree.KindString, tree.KindNumber:
			u.Literals[part.Text] = true
		default:
			u.types = u.types || strings.Contains(strings.ToLower(part.Text), "type")
			u.output = u.output || part.IsOp("logs") || part.IsOp("output")
		}
	})
	delete(u.Names, "")
}

// UsesOfText collects the names in a file that no reader understands.
func UsesOfText(name string, content []byte) *Uses {
	uses := NewUses()
	for _, t := range tokenize(name, string(content)) {
		if t.kind == identifier {
			uses.Names[t.text] = true
		}
	}
	return uses
}

// Removes reports whether the change takes away a function, type, field or
// module that is used.
func (c *Change) Removes(ctx context.Context, uses *Uses) (bool, error) {
	for module := range uses.Modules {
		if c.DeletesFileOf(module) && !c.carriesOn(uses) {
			return true, nil
		}
	}
	var unsure []string
	for name := range uses.Names {
		if gone, declared := c.undeclared[name]; gone {
			return true, nil
		} else if c.unused[name] && !declared {
			unsure = append(unsure, name)
		}
	}
	for _, name := range unsure {
		if mentioned, err := c.sourceMentions(ctx, name); err != nil || !mentioned {
			return !mentioned, err
		}
	}
	return false, nil
}

// carriesOn reports whether something that is used is declared by the changed code of the head.
func (c *Change) carriesOn(uses *Uses) bool {
	return uses.any(func(name string) bool { return c.arrived[name] })
}

// DeletesSubjectOf reports whether the source file that a test file is named after
// is gone, and what the test uses has not moved elsewhere.
func (c *Change) DeletesSubjectOf(testFile string, uses *Uses) bool {
	return c.DeletesFileOf(testFile) && !c.carriesOn(uses)
}

// Drops reports whether the code lost a literal or a word that is used.
func (c *Change) Drops(uses *Uses) bool { return c.lost.overlaps(uses) }

// Narrows reports whether a function that is used lost a branch, or is newly deprecated.
func (c *Change) Narrows(uses *Uses) bool {
	return uses.any(func(name string) bool { return c.allBranches < 0 && c.branches[name] < 0 || c.deprecations[name] > 0 })
}

// Retains reports whether the changed code spells out an expected text or number as
// often as it did, so that the behaviour behind it is still there.
func (c *Change) Retains(expected *suite.Value) bool {
	const shortestText = 8
	isTelling := expected.Is(tree.KindString) && len(expected.Text) >= shortestText || expected.Is(tree.KindNumber) && len(expected.Text) > 1
	return isTelling && !c.lost.literals[expected.Text] && c.spelled[expected.Text]
}

// StillTestsFor reports whether the changed code compares a value with one of some
// texts, as it did before, and has lost none of them.
func (c *Change) StillTestsFor(literals map[string]bool) (found bool) {
	for literal := range literals {
		if c.lost.literals[literal] {
			return false
		}
		found = found || c.testedFor[literal]
	}
	return found
}

// Renames reports whether the change gives something that is used another name.
func (c *Change) Renames(uses *Uses) bool {
	return uses.any(func(name string) bool {
		gone, lost := c.undeclared[name]
		return lost && !gone
	})
}

func (u *Uses) any(matches func(name string) bool) bool {
	for name := range u.Names {
		if matches(name) {
			return true
		}
	}
	return false
}

// Introduces reports whether the changed code has a new literal or word that is used.
func (c *Change) Introduces(uses *Uses) bool { return c.gained.overlaps(uses) }

func (v vocabulary) overlaps(uses *Uses) bool {
	has := func(text string) bool {
		return slices.ContainsFunc(Words(text), func(word string) bool { return v.words[word] && !commonWords[word] })
	}
	for name := range uses.Names {
		if has(name) {
			return true
		}
	}
	for literal := range uses.Literals {
		if has(literal) || v.hasPartOf(literal) {
			return true
		}
	}
	return has(uses.Title)
}

// commonWords say nothing about which behaviour is meant.
var commonWords = set(`the and for with not test should when return get set new nil null none true false err error string int value result
	len length self thi fmt name data from that ha byte bool boolean float double str void func def var let const assert expect equal`)

func (v vocabulary) hasPartOf(literal string) bool {
	const mostLiterals = 500
	if v.literals[literal] {
		return literal != "0" && literal != "1"
	}
	if len(v.literals) > mostLiterals {
		return false
	}
	for own := range v.literals {
		// One sign such as & may be a whole feature; one letter or digit is not.
		telling := len(own) > 2 || !isWordByte(own[0]) && strings.Trim(own, " ./") != ""
		if telling && strings.Contains(literal, own) || routesTo(own, literal) {
			return true
		}
	}
	return false
}

// routesTo reports whether a route, such as "GET /users/{id}", takes a path.
func routesTo(route, path string) bool {
	pattern := route[strings.LastIndexByte(route, ' ')+1:]
	if len(pattern) < 2 || pattern[0] != '/' {
		return false
	}
	path, _, _ = strings.Cut(path, "?")
	return slices.EqualFunc(strings.Split(pattern, "/"), strings.Split(path, "/"), func(want, got string) bool {
		return want == got || want != "" && strings.ContainsAny(want[:1], "{:<")
	})
}
