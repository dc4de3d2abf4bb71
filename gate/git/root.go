package git

import (
	"fmt"
	"os"
	"path/filepath"
)

// RootOf is the top of the checkout that holds dir. It runs no git command,
// so it does not matter who owns the checkout.
func RootOf(dir string) (string, error) {
	at, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at, nil
		}
		if filepath.Dir(at) == at {
			return "", fmt.Errorf("%s is not in a git checkout", dir)
		}
		at = filepath.Dir(at)
	}
}
