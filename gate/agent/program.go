package agent

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// ExportProgram is a folder for an agent that must see nothing of the project.
// It holds only the base branch's files that the agent's command names.
func ExportProgram(change *git.Change, a Agent) (*Export, error) {
	dir, err := git.NewTempDir()
	if err != nil {
		return nil, err
	}
	export := &Export{TempDir: dir}
	files := slices.DeleteFunc(a.namedPaths(), func(name string) bool {
		entry, err := change.Standing.Stat(name)
		return err != nil || entry.Kind != git.Regular || !filepath.IsLocal(name) || Withheld(name)
	})
	if err := export.restoreFrom(change.Standing, files...); err != nil {
		export.Remove()
		return nil, err
	}
	return export, nil
}

// namedPaths is each word of the command, as a path.
func (a Agent) namedPaths() []string {
	words := strings.FieldsFunc(a.Command, func(r rune) bool { return strings.ContainsRune(" \t\n'\"=;|&<>()", r) })
	for i, word := range words {
		words[i] = path.Clean(word)
	}
	return words
}
