package git

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const (
	tempPattern = "gauntlet-scratch-*"
	// ownedMark appears only once the folder is locked, so that a folder that
	// is still being made is never taken for an abandoned one.
	ownedMark = "owned"
)

// TempDir is a temporary folder that does not outlive a killed process for
// long: its owner holds a lock on it, and each new TempDir removes the folders
// whose lock has lapsed.
type TempDir struct {
	// Path is an empty folder for the caller's use.
	Path string
	lock *os.File
}

// NewTempDir makes a temporary folder.
func NewTempDir() (*TempDir, error) {
	removeAbandoned()
	dir, err := makeTempDir()
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch folder; free some space, or set TMPDIR to a writable folder: %w", err)
	}
	return dir, nil
}

func makeTempDir() (*TempDir, error) {
	// Tools compare real paths, and the temporary folder is a link on macOS.
	parent, err := filepath.EvalSymlinks(os.TempDir())
	if err != nil {
		return nil, err
	}
	outer, err := os.MkdirTemp(parent, tempPattern)
	if err != nil {
		return nil, err
	}
	lock, err := lockFolder(outer, syscall.LOCK_EX)
	if err != nil {
		return nil, err
	}
	dir := &TempDir{Path: filepath.Join(outer, "work"), lock: lock}
	if err = os.WriteFile(filepath.Join(outer, ownedMark), nil, 0o600); err == nil {
		err = os.Mkdir(dir.Path, 0o755)
	}
	if err != nil {
		dir.Remove()
		return nil, err
	}
	return dir, nil
}

// Remove deletes the folder. What cannot be deleted now is tried again by the
// next NewTempDir.
func (d *TempDir) Remove() {
	outer := d.lock.Name()
	if os.RemoveAll(d.Path) != nil {
		// Package managers leave read-only folders behind.
		_ = filepath.WalkDir(d.Path, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(name, 0o700)
			}
			return nil
		})
	}
	if os.RemoveAll(d.Path) == nil {
		_ = os.RemoveAll(outer)
	}
	_ = d.lock.Close()
}

func lockFolder(name string, how int) (*os.File, error) {
	lock, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), how); err != nil {
		_ = lock.Close()
		return nil, err
	}
	return lock, nil
}

func removeAbandoned() {
	marks, _ := filepath.Glob(filepath.Join(os.TempDir(), tempPattern, ownedMark))
	for _, mark := range marks {
		outer := filepath.Dir(mark)
		if lock, err := lockFolder(outer, syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
			(&TempDir{Path: filepath.Join(outer, "work"), lock: lock}).Remove()
		}
	}
}
