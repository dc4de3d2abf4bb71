package eval

import (
	"cmp"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/checks/internal/suite/tree"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// neighbours shows a reader the revision, and keeps the first failure to read it.
type neighbours struct {
	workspace *Workspace
	err       error
}

func (n *neighbours) Content(name string) []byte {
	content, err := n.workspace.read(name)
	n.err = cmp.Or(n.err, err)
	return content
}

func (n *neighbours) Paths(dir string) []string {
	entries, err := n.workspace.files.List(dir)
	n.err = cmp.Or(n.err, err)
	var paths []string
	for _, entry := range entries {
		if entry.Kind == git.Regular {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// Parse lowers a file of the revision.
func (w *Workspace) Parse(language *suite.Language, name string, content []byte) (*tree.File, error) {
	if language.ParseAmong == nil {
		return language.Parse(name, content)
	}
	files := &neighbours{workspace: w}
	file, err := language.ParseAmong(name, content, files)
	return file, cmp.Or(err, files.err)
}

// Governed lists the files whose tests may start or stop running through an edit.
func (w *Workspace) Governed(language *suite.Language, name string, before, after []byte) ([]string, error) {
	if language == nil || language.Governs == nil {
		return nil, nil
	}
	files := &neighbours{workspace: w}
	governed := language.Governs(name, before, after, files)
	return governed, files.err
}
