// Package output looks after the output folder: one run at a time writes to it,
// and each file appears whole or not at all.
package output

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"time"
)

// The names inside the folder.
const (
	ReportFile  = "report.json"
	LedgerFile  = "ITERATION_LEDGER.md"
	EvidenceDir = "evidence"
)

// DefaultDir is the output folder, relative to the project.
const DefaultDir = ".gauntlet/out"

const (
	ledgersDir = "ledgers"
	ignoreFile = ".gitignore"
	// ignoreAll also marks the folder as ours to clear.
	ignoreAll = "# Gauntlet's output folder.\n*\n"
	lockPoll  = 100 * time.Millisecond
)

// Folder is an output folder that this process holds. No write follows a link
// out of it.
type Folder struct {
	// Path is absolute.
	Path string
	root *os.Root
	lock *os.File
}

// Open makes the folder if need be, and waits until no other run holds it.
// The caller must close it.
func Open(ctx context.Context, dir string, progress io.Writer) (*Folder, error) {
	folder, err := open(ctx, dir, progress)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the output folder; free some space, or name another with --out: %w", dir, err)
	}
	return folder, nil
}

func open(ctx context.Context, dir string, progress io.Writer) (_ *Folder, err error) {
	folder := &Folder{}
	if folder.Path, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	if folder.root, err = os.OpenRoot(dir); err != nil {
		return nil, err
	}
	if err = folder.acquire(ctx, progress); err == nil {
		err = folder.claimIfEmpty()
	}
	if err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

func (f *Folder) acquire(ctx context.Context, progress io.Writer) (err error) {
	if f.lock, err = f.root.Open("."); err != nil {
		return err
	}
	for waited := false; ; waited = true {
		if err := syscall.Flock(int(f.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		if !waited {
			fmt.Fprintf(progress, "Another run is writing to %s; waiting for it to end.\n", f.Path)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockPoll):
		}
	}
}

// claimIfEmpty leaves alone a folder that holds the user's own files.
func (f *Folder) claimIfEmpty() error {
	entries, err := fs.ReadDir(f.root.FS(), ".")
	if err != nil || len(entries) > 0 {
		return err
	}
	return f.root.WriteFile(ignoreFile, []byte(ignoreAll), 0o644)
}

func (f *Folder) ours() bool {
	mark, _ := f.Read(ignoreFile)
	return string(mark) == ignoreAll
}

// RefuseToReplace fails if one of the named files is there, in a folder that no
// earlier run has written to. It is then the user's own.
func (f *Folder) RefuseToReplace(names ...string) error {
	report, _ := f.Read(ReportFile)
	if _, err := f.root.Stat(ledgersDir); err == nil || f.ours() || bytes.Contains(report, []byte(`"run_state"`)) {
		return nil
	}
	for _, name := range names {
		if _, err := f.root.Lstat(name); err == nil {
			return fmt.Errorf("%s was not written by gauntlet, and a run would replace it; name another folder with --out", filepath.Join(f.Path, name))
		}
	}
	return nil
}

// ResetEvidence leaves an evidence folder that holds nothing from earlier runs.
// In a folder that was not empty when first used, nothing is deleted.
func (f *Folder) ResetEvidence() error {
	if f.ours() {
		if err := f.root.RemoveAll(EvidenceDir); err != nil {
			return err
		}
	}
	return f.root.MkdirAll(EvidenceDir, 0o755)
}

// Read returns a file of the folder.
func (f *Folder) Read(name string) ([]byte, error) {
	return f.root.ReadFile(name)
}

// FS gives read access to the folder.
func (f *Folder) FS() fs.FS {
	return f.root.FS()
}

// Remove deletes a file, if it is there.
func (f *Folder) Remove(name string) error {
	if err := f.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Write replaces a file in one step, so that a kill or a full disk leaves the
// old content whole.
func (f *Folder) Write(name string, content []byte) error {
	draft := path.Join(path.Dir(name), ".draft-"+rand.Text())
	err := f.writeDraft(draft, content)
	if err == nil {
		err = f.root.Rename(draft, name)
	}
	if err != nil {
		_ = f.root.Remove(draft)
		return fmt.Errorf("cannot write %s; free some space, or name another folder with --out: %w", filepath.Join(f.Path, name), err)
	}
	return nil
}

func (f *Folder) writeDraft(name string, content []byte) error {
	if err := f.root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

// Close lets the next run have the folder.
func (f *Folder) Close() {
	if f.lock != nil {
		_ = f.lock.Close()
	}
	_ = f.root.Close()
}
