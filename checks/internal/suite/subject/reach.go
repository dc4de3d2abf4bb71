package subject

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/gate/git"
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
	// frontier holds the names whose users have not been looked for, and methods
	// the units that declare some of them.
	frontier []string
	methods  []unit
	level    int
}

// MayAffect reports whether the change may alter the result of code that uses
// these names. It is false only when the changed functions and constants, and
// all that refer to them, are others.
func (c *Change) MayAffect(ctx context.Context, uses *Uses) (bool, error) {
	if c.opaque || c.showsVersion(uses) || c.showsNewName(uses) {
		return true, nil
	}
	if c.logs && uses.watchesOutput() || c.types && uses.checksTypes() {
		return true, nil
	}
	// A linter is a dependency like any other where the code calls it.
	for _, tool := range c.tools {
		if mentioned, err := c.sourceMentions(ctx, tool); mentioned || err != nil {
			return true, err
		}
	}
	if !c.real {
		return false, nil
	}
	if c.reach == nil {
		c.reach = &reach{names: map[string]bool{}}
		c.reach.add(c.parts)
	}
	// Most questions are answered before the repository is searched.
	for !c.reach.takesIn(uses) && len(c.reach.frontier) > 0 {
		if err := c.spread(ctx); err != nil {
			return true, err
		}
	}
	if c.reach.takesIn(uses) {
		return true, nil
	}
	// A test that drives a program from outside names none of its functions.
	direct, err := c.CallsSource(ctx, uses)
	return !direct, err
}

func (r *reach) takesIn(uses *Uses) bool {
	return r.everything || uses.any(func(name string) bool { return r.names[strings.TrimRight(name, "?!=")] })
}

// spread follows references one step backwards from what is known to be reached.
func (c *Change) spread(ctx context.Context) error {
	r := c.reach
	names, methods := r.frontier, r.methods
	r.frontier, r.methods, r.level = nil, nil, r.level+1
	found, err := c.mentionsOf(ctx, names)
	if err != nil {
		return err
	}
	r.everything = !found.complete || found.inTemplate || r.level > mostLevels
	r.add(found.units)
	for _, u := range methods {
		// A method that nothing names is there for a framework, or for reflection.
		mayBeHook := u.home != nil && u.home.open || u.home == nil && c.existed[u.declares[0]]
		if mayBeHook && !found.calls(u.declares[0]) {
			r.addOwner(u)
		}
	}
	return nil
}

// add takes in the names that units declare.
func (r *reach) add(units []unit) {
	for _, u := range units {
		switch {
		case u.isImport() || u.isExportList():
			r.everything = r.everything || u.has("as")
			continue
		case u.isImplicit():
			r.addOwner(u)
		case u.owner != "" && len(u.declares) > 0:
			if !r.names[u.declares[0]] {
				r.methods = append(r.methods, u)
			}
		default:
			r.everything = r.everything || u.isCalledUnseen()
		}
		r.addNames(u.declares...)
	}
}

// isCalledUnseen reports whether a unit may be registered or called in ways that no name shows.
func (u *unit) isCalledUnseen() bool {
	return roleOf(u.path) != code || len(u.declares) == 0 || u.text(0) == "@" && !plainDecorators[u.text(1)] ||
		u.text(1) == "default" || slices.Contains([]string{"init", "main"}, u.declares[0])
}

// addOwner takes in all of the type that a method belongs to.
func (r *reach) addOwner(method unit) {
	r.addNames(method.owner)
	if home := method.home; home != nil {
		r.everything = r.everything || home.shell.text(0) == "@" && !plainDecorators[home.shell.text(1)] || home.shell.text(1) == "default"
		r.addNames(home.names...)
	}
}

func (r *reach) addNames(names ...string) {
	for _, name := range names {
		if !r.names[name] {
			r.names[name], r.frontier = true, append(r.frontier, name)
		}
		// Kotlin and templates read a Java getter as a field.
		if field, isGetter := strings.CutPrefix(name, "get"); isGetter && field != "" && field[0] <= 'Z' {
			r.names[strings.ToLower(field[:1])+field[1:]] = true
		}
	}
}

func (u *unit) isExportList() bool {
	plain := !u.has("(") && !u.has(":")
	return plain && (u.text(0) == "export" && u.text(1) == "{" || u.text(0) == "module" && u.text(2) == "exports" && u.text(4) == "{" || u.text(0) == "__all__")
}

// mentions is where the head has any of some names.
type mentions struct {
	// units are those of the code under test, and tests the text of the others.
	units []unit
	tests [][]byte
	// complete is false when there were too many to read.
	complete, inTemplate bool
}

func (c *Change) mentionsOf(ctx context.Context, names []string) (found mentions, err error) {
	if len(names) > mostNames {
		return found, nil
	}
	c.searches++
	files, err := c.head.Search(ctx, names)
	found.inTemplate = slices.ContainsFunc(files, isTemplate)
	files = slices.DeleteFunc(files, func(name string) bool { return roleOf(name) != code })
	sources := slices.DeleteFunc(slices.Clone(files), suite.IsTestPath)
	if err != nil || len(sources) > mostFiles {
		return found, err
	}
	for _, name := range files {
		isTest := suite.IsTestPath(name)
		if isTest && len(found.tests) >= mostFiles {
			continue
		}
		content, err := c.head.Read(name)
		if errors.Is(err, git.ErrTooLarge) {
			return found, nil
		} else if err != nil {
			return found, err
		}
		if isTest {
			found.tests = append(found.tests, content)
		} else {
			found.addSource(name, content, names)
		}
	}
	found.complete = true
	return found, nil
}

func (m *mentions) addSource(name string, content []byte, names []string) {
	for _, u := range split(name, string(content)) {
		switch {
		case !slices.ContainsFunc(names, u.mentions):
		case u.isInlineTests():
			m.tests = append(m.tests, content[max(0, bytes.Index(content, []byte("cfg(test)"))):])
		default:
			m.units = append(m.units, slices.DeleteFunc(u.parts(0), func(part unit) bool { return !slices.ContainsFunc(names, part.mentions) })...)
		}
	}
}

// calls reports whether anything but its own declaration names a method.
func (m *mentions) calls(method string) bool {
	return slices.ContainsFunc(m.units, func(u unit) bool {
		return u.mentions(method) && (u.owner == "" || !slices.Contains(u.declares, method))
	}) ||
		slices.ContainsFunc(m.tests, func(text []byte) bool { return bytes.Contains(text, []byte(method)) })
}

func (u *unit) isInlineTests() bool {
	return u.text(0) == "#" && u.text(2) == "cfg" && u.text(4) == "test"
}

// CallsSource reports whether a test names a top-level declaration of the source.
func (c *Change) CallsSource(ctx context.Context, uses *Uses) (bool, error) {
	isDeclared := func(name string) bool { return c.declared[name] }
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(uses.Names)), func(name string) bool { _, known := c.declared[name]; return known })
	if uses.any(isDeclared) || len(unknown) == 0 || c.searches >= mostSearches {
		return uses.any(isDeclared), nil
	}
	found, err := c.mentionsOf(ctx, unknown)
	for _, name := range unknown {
		c.declared[name] = false
	}
	for _, u := range found.units {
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
