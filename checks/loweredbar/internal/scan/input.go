package scan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/gauntlet-gate/gauntlet/checks/internal/source"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const (
	// keptBytes bounds the text that is kept for the next scanner.
	keptBytes = 48 << 20
	// shownErrors bounds how many unreadable files an error names.
	shownErrors = 10
)

// Input is what every scanner is given.
type Input struct {
	Change   *git.Change
	Settings contract.Settings
	// Files are the changed files, less those that are ignored or vendored. A
	// file moved into such a path is listed as deleted, and one moved out of it
	// as added.
	Files []git.File

	texts sync.Map // textKey to func() ([]byte, error)
	kept  atomic.Int64
}

type textKey struct{ path, id string }

// NewInput chooses the files of a change that are to be scanned.
func NewInput(change *git.Change, settings contract.Settings) (*Input, error) {
	input := &Input{Change: change, Settings: settings}
	for _, file := range change.Files {
		for _, side := range []*git.Entry{&file.Old, &file.New} {
			alone, err := input.LeavesAlone(side.Path)
			if err != nil {
				return nil, err
			}
			if alone {
				*side = git.Entry{}
			}
		}
		if file != (git.File{}) {
			input.Files = append(input.Files, file)
		}
	}
	return input, nil
}

// LeavesAlone reports whether a path is under `ignore:`, or in a vendored
// folder that the base already has.
func (in *Input) LeavesAlone(name string) (bool, error) {
	if name != "" && in.Settings.Ignores(name) {
		return true, nil
	}
	end := 0
	for part := range strings.SplitSeq(name, "/") {
		end += len(part) + 1
		if end > len(name) || !namesVendoredCode(part) {
			continue
		}
		entry, err := in.Change.Before.Stat(name[:end-1])
		if errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
		return entry.Kind == git.Folder, err
	}
	return false, nil
}

func namesVendoredCode(folder string) bool {
	switch folder {
	case "vendor", "_vendor", "vendored", "node_modules", "bower_components", ".yarn", "site-packages", "Pods",
		"third_party", "third-party", "thirdparty", "3rdparty":
		return true
	default:
		return false
	}
}

// Before returns a file's text at the base, as source.Text gives it. It is nil
// where that side holds no file. Scanners share it and must not change it.
func (in *Input) Before(file git.File) ([]byte, error) { return in.text(in.Change.Before, file.Old) }

// After is Before for the head.
func (in *Input) After(file git.File) ([]byte, error) { return in.text(in.Change.After, file.New) }

func (in *Input) text(tree *git.Tree, entry git.Entry) ([]byte, error) {
	stored := entry.Path
	if entry.Kind == git.Symlink {
		entry, stored = disguisedTarget(tree, entry)
	}
	if entry.Kind != git.Regular {
		return nil, nil
	}
	key := textKey{entry.Path, entry.ID}
	read, _ := in.texts.LoadOrStore(key, sync.OnceValues(func() ([]byte, error) {
		raw, err := tree.Read(stored)
		if errors.Is(err, git.ErrTooLarge) {
			err = fmt.Errorf("%w; split it, or list it under `ignore:`", err)
		}
		if in.kept.Add(int64(len(raw))) > keptBytes {
			in.texts.Delete(key)
		}
		return source.Text(entry.Path, raw), err
	}))
	return read.(func() ([]byte, error))()
}

// disguisedTarget lets a link stand for a file with another extension, which
// is loaded as code under the link's name and would not be read as code under its own.
func disguisedTarget(tree *git.Tree, link git.Entry) (_ git.Entry, stored string) {
	const mostHops = 8
	target := link
	for hop := 0; hop < mostHops && target.Kind == git.Symlink; hop++ {
		name, err := tree.Read(target.Path)
		if err != nil {
			return link, ""
		}
		target, _ = tree.Stat(path.Join(path.Dir(target.Path), string(name))) // A link out of the tree leads to nothing.
	}
	if path.Ext(target.Path) == path.Ext(link.Path) {
		return link, ""
	}
	return git.Entry{Path: link.Path, Kind: target.Kind, ID: target.ID}, target.Path
}

// Map calls read for each file on all cores, and returns the values in the
// files' order. A failure does not stop the other files.
func Map[T any](ctx context.Context, files []git.File, read func(git.File) (T, error)) ([]T, error) {
	values, errs := make([]T, len(files)), make([]error, len(files))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		workers.Go(func() error {
			defer asError(&errs[i])
			if ctx.Err() == nil {
				values[i], errs[i] = read(file)
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return values, err
	}
	return values, joinFirst(errs)
}

func joinFirst(errs []error) error {
	var failed []error
	for _, err := range errs {
		if err != nil {
			failed = append(failed, err)
		}
	}
	if more := len(failed) - shownErrors; more > 0 {
		failed = append(failed[:shownErrors], fmt.Errorf("and %d more", more))
	}
	return errors.Join(failed...)
}
