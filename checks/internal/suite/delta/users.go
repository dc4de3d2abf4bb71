package delta

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/languages"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// mostUsers bounds how many unchanged files are read for changed helpers. A
// helper that was weakened shows in any of its users.
const mostUsers = 300

// users finds the unchanged test files that may use a helper, fixture or
// constant that changed.
func (r *reader) users(ctx context.Context, files []*File) ([]git.File, error) {
	seen := map[string]bool{}
	for _, file := range r.change.Files {
		seen[file.Old.Path], seen[file.New.Path] = true, true
	}
	// Neighbours may use a test file's declarations; a file of helpers may be used anywhere.
	near, anywhere := map[string][]string{}, map[string]bool{}
	for _, file := range files {
		for _, name := range file.helpers {
			if dir := path.Dir(file.Path()); name == "" && suite.IsNamedAsTest(file.Path()) && file.After.Tests+file.Before.Tests > 0 {
				continue // The hooks of a test file are its own.
			} else if name == "" || isOnlyTests(file) {
				near[dir] = append(near[dir], name)
			} else {
				anywhere[name] = true
			}
		}
	}
	found, err := r.change.After.Search(ctx, slices.Sorted(maps.Keys(anywhere)))
	if err != nil {
		return nil, err
	}
	for _, dir := range slices.Sorted(maps.Keys(near)) {
		neighbours, err := r.neighbours(dir, near[dir], seen)
		if err != nil {
			return nil, err
		}
		found = append(found, neighbours...)
	}
	found = slices.DeleteFunc(found, func(name string) bool { return !suite.IsTestPath(name) })
	for _, file := range files {
		found = append(found, file.governed...)
	}
	return r.unchangedTests(found, seen)
}

// isOnlyTests reports whether a file is one that distant files would not import.
func isOnlyTests(file *File) bool {
	return file.Before.mixed || suite.IsNamedAsTest(file.Path()) && (file.Before.Tests > 0 || path.Ext(file.Path()) == ".go")
}

func (r *reader) neighbours(dir string, names []string, seen map[string]bool) ([]string, error) {
	entries, err := r.after.List(dir)
	if err != nil {
		return nil, err
	}
	everyFile := slices.Contains(names, "")
	words := source.NewKeywords(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })...)
	var found []string
	for _, entry := range entries {
		switch {
		case entry.Kind == git.Folder && everyFile && len(found) < mostUsers && suite.IsTestPath(entry.Path+"/x"):
			deeper, err := r.neighbours(entry.Path, []string{""}, seen)
			if err != nil {
				return nil, err
			}
			found = append(found, deeper...)
		case seen[entry.Path] || entry.Kind != git.Regular || !suite.IsTestPath(entry.Path) || languages.For(entry.Path) == nil:
		case everyFile:
			found = append(found, entry.Path)
		default:
			if text, err := r.after.Read(entry.Path); err == nil && words.In(text) {
				found = append(found, entry.Path)
			}
		}
	}
	return found, nil
}

func (r *reader) unchangedTests(paths []string, seen map[string]bool) ([]git.File, error) {
	var users []git.File
	for _, name := range paths {
		if seen[name] || languages.For(name) == nil || len(users) == mostUsers {
			continue
		}
		seen[name] = true
		entry, err := r.after.Stat(name)
		alone := false
		if err == nil && r.options.LeavesAlone != nil {
			alone, err = r.options.LeavesAlone(name)
		}
		if err != nil {
			return nil, err
		}
		if !alone {
			users = append(users, git.File{Old: entry, New: entry})
		}
	}
	return users, nil
}
