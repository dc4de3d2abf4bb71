package delta

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/datafile"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/eval"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// mostDataNames bounds the search for the tests that load changed data files.
const mostDataNames = 200

// changedData is the data files of a change, which may hold tables.
type changedData struct {
	uses map[git.File][2]*eval.DataUse
	// names holds the names, with and without their extensions, of those that the base had.
	names map[string]bool
}

func (r *reader) watchData() {
	r.data = changedData{uses: map[git.File][2]*eval.DataUse{}, names: map[string]bool{}}
	for _, file := range r.options.Files {
		if !datafile.Is(file.Old.Path) && !datafile.Is(file.New.Path) {
			continue
		}
		r.data.uses[file] = [2]*eval.DataUse{r.before.workspace.Watch(file.Old.Path), r.after.workspace.Watch(file.New.Path)}
		if name := path.Base(file.Old.Path); file.Old.Kind == git.Regular && len(r.data.names) < 2*mostDataNames {
			r.data.names[name], r.data.names[strings.TrimSuffix(name, path.Ext(name))] = true, true
		}
	}
}

// spellings are how test code names the files: in full, or as a quoted stem that a helper completes.
func (d changedData) spellings() []string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(d.names)) {
		if datafile.HasFormat(name) {
			words = append(words, name)
		} else {
			words = append(words, `"`+name+`"`, "'"+name+"'")
		}
	}
	return words
}

func (d changedData) isNamedIn(text []byte) bool {
	return slices.ContainsFunc(d.spellings(), func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// loaders finds the unchanged test code that names a changed data file.
func (r *reader) loaders(ctx context.Context) ([]git.File, error) {
	found, err := r.change.After.Search(ctx, r.data.spellings())
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, file := range r.change.Files {
		seen[file.New.Path] = true
	}
	return r.unchangedTests(slices.DeleteFunc(found, func(name string) bool { return !suite.IsTestPath(name) && path.Ext(name) != ".rs" }), seen)
}

// isNamedBy reports whether a declaration names a changed data file.
func (d changedData) isNamedBy(declaration []*tree.Node) (found bool) {
	tree.Block(declaration...).Walk(func(n *tree.Node) bool {
		found = found || n.Kind == tree.KindString && d.names[path.Base(n.Text)]
		return !found && len(d.names) > 0
	})
	return found
}

// isOnlyRows reports whether all that changed in a file, as far as tests see, is its tables.
// It is then test code, and explains no change to a test.
func (d changedData) isOnlyRows(file git.File) bool {
	uses, watched := d.uses[file]
	return watched && (uses[0].Table || uses[1].Table) && maps.Equal(uses[0].Inputs, uses[1].Inputs)
}
