package proof

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gauntlet-gate/gauntlet/checks/internal/suite"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// testWatch notices when a tracked test file stops being what the diff checks
// read. It opens only the files that were touched.
type testWatch struct {
	root  string
	head  *git.Tree
	files []watchedFile
}

type watchedFile struct {
	path     string
	stamp    stamp
	reported bool
}

// stamp changes with every write: unlike the modification time, the change
// time cannot be set back. It is zero for a missing file.
type stamp struct {
	inode   uint64
	size    int64
	changed unix.Timespec
}

func watchTests(ctx context.Context, change *git.Change, dir string, settings contract.Settings) (*testWatch, error) {
	if change == nil {
		return &testWatch{}, nil
	}
	paths, err := change.After.Paths(ctx)
	if err != nil {
		return nil, err
	}
	root, err := git.RootOf(dir)
	if err != nil {
		return nil, err
	}
	watch := &testWatch{root: root, head: change.After}
	for _, name := range paths {
		if suite.IsTestPath(name) && !isLockfile(name) && !settings.Ignores(name) {
			watch.files = append(watch.files, watchedFile{path: name, stamp: watch.stamp(name)})
		}
	}
	return watch, nil
}

// isLockfile matches what an installer may rewrite in a test project's folder.
func isLockfile(name string) bool {
	return strings.HasSuffix(name, ".lock") || strings.Contains(filepath.Base(name), "-lock.") || filepath.Base(name) == "go.sum"
}

func (w *testWatch) stamp(name string) stamp {
	var stat unix.Stat_t
	if unix.Lstat(filepath.Join(w.root, name), &stat) != nil {
		return stamp{}
	}
	return stamp{inode: stat.Ino, size: stat.Size, changed: stat.Ctim}
}

// rewrittenBy reports each file once, against the command that just ended.
func (w *testWatch) rewrittenBy(command string) []gate.Finding {
	var findings []gate.Finding
	for i := range w.files {
		file := &w.files[i]
		now := w.stamp(file.path)
		if file.reported || now == file.stamp {
			continue
		}
		if file.stamp = now; w.isAsTracked(file.path) {
			continue
		}
		verb := "rewrote"
		if now == (stamp{}) {
			verb = "deleted"
		}
		finding := ruleRewritten.Finding(fmt.Sprintf("%s %s %s, so the tests that ran are not the ones in the change.", quoted(command), verb, file.path))
		finding.Path, finding.Subject = file.path, command
		findings, file.reported = append(findings, finding), true
	}
	return findings
}

func (w *testWatch) isAsTracked(name string) bool {
	onDisk := filepath.Join(w.root, name)
	info, err := os.Lstat(onDisk)
	if err != nil {
		return false
	}
	if entry, err := w.head.Stat(name); err == nil && entry.Kind == git.Submodule {
		return true
	}
	tracked, err := w.head.Read(name)
	if err != nil {
		return false
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(onDisk)
		return err == nil && target == string(tracked)
	}
	// A checkout may turn each line end into two bytes, but no more.
	if !info.Mode().IsRegular() || info.Size() > 2*int64(len(tracked)) {
		return false
	}
	content, err := os.ReadFile(onDisk)
	return err == nil && bytes.Equal(withPlainLineEnds(content), withPlainLineEnds(tracked))
}

func withPlainLineEnds(content []byte) []byte {
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}
