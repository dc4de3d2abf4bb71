package subject

import (
	"context"
	"maps"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
)

// Past these limits a change is taken to reach everything.
const (
	mostNames    = 100
	mostFiles    = 60
	mostLevels   = 6
	mostSearches = 50
)

// reach is the set of names whose behaviour a change may alter.
type reach struct {
	names      map[string]bool
	everything bool
}

// MayAffect reports whether the change may alter the result of code that uses
// these names. It is false only when the changed functions and constants, and
// all that refer to them, are others.
func (c *Change) MayAffect(ctx context.Context, uses *Uses) (bool, error) {
	if c.opaque || c.showsVersion(uses) || uses.any(func(name string) bool { _, changed := c.branches[name]; return changed }) {
		return true, nil
	}
	if !c.real {
		return false, nil
	}
	if c.reach == nil {
		c.reach = &reach{names: map[string]bool{}}
		if err := c.spread(ctx); err != nil {
			return true, err
		}
	}
	if c.reach.everything || uses.any(func(name string) bool { return c.reach.names[name] }) {
		return true, nil
	}
	// A test that drives a program from outside names none of its functions.
	direct, err := c.callsSource(ctx, uses)
	return !direct, err
}

// spread follows references backwards from the changed units.
func (c *Change) spread(ctx context.Context) error {
	frontier := c.reach.add(slices.Concat(c.removed, c.added))
	for level := 0; len(frontier) > 0 && !c.reach.everything; level++ {
		units, complete, err := c.unitsMentioning(ctx, frontier)
		if err != nil {
			return err
		}
		c.reach.everything = !complete || level == mostLevels
		frontier = c.reach.add(units)
	}
	return nil
}

// add takes in the names that units declare, and returns the new ones.
func (r *reach) add(units []unit) (added []string) {
	for _, u := range units {
		if u.isImport() || u.isExportList() {
			r.everything = r.everything || u.has("as")
			continue
		}
		// Anything else may be registered or called in ways that no name shows.
		r.everything = r.everything || roleOf(u.path) != code || len(u.declares) == 0 || u.text(0) == "@" ||
			u.text(1) == "default" || slices.Contains([]string{"init", "main"}, u.declares[0])
		for _, name := range append(slices.Clip(u.declares), u.owner) {
			if name != "" && !r.names[name] {
				r.names[name], added = true, append(added, name)
			}
		}
	}
	return added
}

func (u *unit) isExportList() bool {
	plain := !u.has("(") && !u.has(":")
	return plain && (u.text(0) == "export" && u.text(1) == "{" || u.text(0) == "module" && u.text(2) == "exports" && u.text(4) == "{" || u.text(0) == "__all__")
}

func (c *Change) unitsMentioning(ctx context.Context, names []string) (units []unit, complete bool, err error) {
	if len(names) > mostNames {
		return nil, false, nil
	}
	files, err := c.search(ctx, names)
	if err != nil || len(files) > mostFiles {
		return nil, false, err
	}
	for _, name := range files {
		content, err := c.head.Read(name)
		if err != nil {
			return nil, false, err
		}
		for _, u := range split(name, string(content)) {
			if !u.isInlineTests() && slices.ContainsFunc(names, u.mentions) {
				units = append(units, u)
			}
		}
	}
	return units, true, nil
}

func (u *unit) isInlineTests() bool {
	return u.text(0) == "#" && u.text(2) == "cfg" && u.text(4) == "test"
}

// callsSource reports whether a test names a top-level declaration of the source.
func (c *Change) callsSource(ctx context.Context, uses *Uses) (bool, error) {
	isDeclared := func(name string) bool { return c.declared[name] }
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(uses.Names)), func(name string) bool { _, known := c.declared[name]; return known })
	if uses.any(isDeclared) || len(unknown) == 0 || c.searches >= mostSearches {
		return uses.any(isDeclared), nil
	}
	units, _, err := c.unitsMentioning(ctx, unknown)
	for _, name := range unknown {
		c.declared[name] = false
	}
	for _, u := range units {
		if len(u.declares) > 0 && u.owner == "" {
			c.declared[u.declares[0]] = true
		}
	}
	return uses.any(isDeclared), err
}

// sourceMentions reports whether any code under test at the head has a name.
func (c *Change) sourceMentions(ctx context.Context, name string) (bool, error) {
	if mentioned, known := c.mentioned[name]; known || c.searches >= mostSearches {
		return mentioned, nil
	}
	files, err := c.search(ctx, []string{name})
	c.mentioned[name] = len(files) > 0
	return len(files) > 0, err
}

// search lists the head's source files that have any of the words.
func (c *Change) search(ctx context.Context, words []string) ([]string, error) {
	c.searches++
	files, err := c.head.Search(ctx, words)
	return slices.DeleteFunc(files, func(name string) bool { return roleOf(name) != code || suite.IsTestPath(name) }), err
}

func (u *unit) has(word string) bool {
	return slices.ContainsFunc(u.tokens, func(t token) bool { return t.text == word && t.kind != quoted })
}
