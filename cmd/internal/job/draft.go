// Package job starts a job contract, and makes a prompt of one for an agent
// that a person is already using.
package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const jobsFolder = ".agents/artifacts"

// maxNameLength is not in the pattern, where it would cost every command 2 MB at start-up.
const maxNameLength = 64

var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)

// Draft is what is known of a new job. All but the name may be empty.
type Draft struct {
	Name, Goal, Bar  string
	Criteria, Proofs []string
}

// Write makes the job's contract under a project's root, and returns its path.
// It overwrites nothing.
func (d Draft) Write(projectRoot string) (string, error) {
	if !validName.MatchString(d.Name) || utf8.RuneCountInString(d.Name) > maxNameLength {
		return "", fmt.Errorf("%q cannot name a job; use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit", d.Name)
	}
	name, text := filepath.Join(jobsFolder, d.Name, contract.FileName), []byte(d.markdown())
	if _, err := contract.Parse(name, text); err != nil {
		return "", fmt.Errorf("the contract would be broken, so it was not written: %w", err)
	}
	root, err := os.OpenRoot(projectRoot)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return "", err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists; edit it, or give the new job another name", name)
	} else if err != nil {
		return "", err
	}
	_, err = file.Write(text)
	return filepath.Join(projectRoot, name), errors.Join(err, file.Close())
}

// markdown gives its hints as comments, so that none is read as a promise.
func (d Draft) markdown() string {
	var criteria []string
	for _, criterion := range d.Criteria {
		criteria = append(criteria, "- [ ] "+render.Line(criterion))
	}
	proofs := ""
	if len(d.Proofs) > 0 {
		proofs = render.Fence("sh", strings.Join(d.Proofs, "\n"))
	}
	goal := cmp.Or(render.Line(d.Goal), strings.NewReplacer("-", " ", "_", " ").Replace(d.Name))
	return fmt.Sprintf("# Job contract\n\n## Goal\n\n%s\n\n## Bar\n\n%s\n\n## Acceptance criteria\n\n%s\n\n## Proof commands\n\n%s\n", goal,
		cmp.Or(render.Line(d.Bar), "<!-- Name one real thing to compare the work with: a URL, a path or a product. -->"),
		cmp.Or(strings.Join(criteria, "\n"), "<!-- List what must be true. Name the command that shows each, in backticks. -->"),
		cmp.Or(strings.TrimSpace(proofs), "<!-- Put this job's own commands in an sh code block. The root contract's run too. -->"))
}
