package viewports

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// evidence is the output folder, or "" if no files are wanted.
type evidence string

// save writes a picture and returns its path within the output folder.
func (e evidence) save(name string, png []byte) (string, error) {
	relative := path.Join("evidence", "viewports", name)
	file := filepath.Join(string(e), filepath.FromSlash(relative))
	err := os.MkdirAll(filepath.Dir(file), 0o755)
	if err == nil {
		err = os.WriteFile(file, png, 0o644)
	}
	if err != nil {
		return "", fmt.Errorf("its screenshot could not be saved (%w): give --out a folder that can be written", err)
	}
	return relative, nil
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// fileName is readable, and distinct for addresses that read alike.
func fileName(address string, width int, suffix string) string {
	const longest = 48
	page, _, _ := strings.Cut(pagePath(address), "?")
	slug := strings.Trim(unsafeInName.ReplaceAllString(strings.ToLower(page), "-"), "-")
	if slug == "" {
		slug = "home"
	}
	sum := sha256.Sum256([]byte(address))
	return fmt.Sprintf("%.*s-%x-%d%s.png", longest, slug, sum[:4], width, suffix)
}
