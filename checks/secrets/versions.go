package secrets

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// version is a file as the head has it, or as one of the change's commits did.
type version struct {
	path, id string
	// basePath is where the base has the file.
	basePath string
	// commit is "" for the head.
	commit string
}

// document is the text of a version, and of the same file at the base.
type document struct {
	version
	text, earlier []byte
}

// versionsOf lists the head's changed files, then the other content that the
// change's commits gave to any file, oldest first.
func versionsOf(ctx context.Context, change *git.Change) ([]version, error) {
	var versions []version
	for _, file := range change.Files {
		if file.New.Kind == git.Regular || file.New.Kind == git.Symlink {
			versions = append(versions, version{path: file.New.Path, id: file.New.ID, basePath: file.Old.Path})
		}
	}
	if change.Head == change.Base {
		return versions, nil
	}
	// A lone commit's content is the head's, which spares a second diff.
	if commits, err := change.Commits(ctx); err != nil || len(commits) == 1 && !change.Uncommitted {
		return versions, err
	}
	log, err := change.Repo.Run(ctx, "log", "--reverse", "--topo-order", "--raw", "-c", "--root", "-z", "--no-abbrev", "--no-renames",
		"--no-show-signature", "--no-notes", "--no-color", "--format=%H", change.Head, "^"+change.BaseTip, "--")
	if err != nil {
		return nil, err
	}
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(append(versions, parseLog(log)...), func(v version) bool {
		again := seen[[2]string{v.path, v.id}]
		seen[[2]string{v.path, v.id}] = true
		return again
	}), nil
}

// parseLog reads commit ids, each followed by records and their paths. A record
// has a colon for each parent, then modes, then ids, each with the result last.
func parseLog(log string) []version {
	var versions []version
	commit := ""
	for fields := strings.Split(log, "\x00"); len(fields) > 0; fields = fields[1:] {
		text := strings.TrimSpace(fields[0])
		parents := len(text) - len(strings.TrimLeft(text, ":"))
		record := strings.Fields(text[parents:])
		switch {
		case parents == 0 && text != "":
			commit = text
		case len(record) == 2*parents+3 && len(fields) > 1:
			fields = fields[1:]
			if mode := record[parents]; strings.HasPrefix(mode, "10") || mode == "120000" {
				versions = append(versions, version{path: fields[0], id: record[2*parents+1], basePath: fields[0], commit: commit})
			}
		}
	}
	return versions
}

func (v version) read(ctx context.Context, change *git.Change) (doc document, err error) {
	doc.version = v
	tree := change.After
	if v.commit != "" {
		if tree, err = change.TreeAt(ctx, v.commit); err != nil {
			return doc, err
		}
	}
	if doc.text, err = readText(tree, v.path); err != nil {
		return doc, err
	}
	if doc.earlier, err = readText(change.Before, v.basePath); errors.Is(err, git.ErrTooLarge) {
		err = nil // Then every line counts as added.
	}
	return doc, err
}

// readText returns nothing for a file that is missing.
func readText(tree *git.Tree, name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	raw, err := tree.Read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, git.ErrTooLarge):
		return nil, fmt.Errorf("%w, so it was not scanned for secrets; list it under `ignore:`, or keep it in Git LFS", err)
	default:
		return source.Text(name, raw), err
	}
}
