package workshop

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// holdout is the folder of trials that trials.holdout names.
type holdout struct {
	// folder is absolute, and "" if there is none.
	folder string
	// variables are those that the setting reads, which would lead an agent there.
	variables []string
}

func (s *Shop) findHoldout() (found holdout) {
	found.folder = os.Expand(s.Bar.Settings.Trials.Holdout, func(name string) string {
		if name != "HOME" {
			found.variables = append(found.variables, name)
		}
		return os.Getenv(name)
	})
	if found.folder != "" && !filepath.IsAbs(found.folder) {
		found.folder = filepath.Join(s.Repo.Root(), s.Bar.Dir, found.folder)
	}
	return found
}

// inHoldout reports a path of the repository that is a trial of the holdout folder.
func (s *Shop) inHoldout(name string) bool {
	return s.holdout.folder != "" && filepath.Dir(filepath.Join(s.Repo.Root(), name)) == filepath.Clean(s.holdout.folder) && isYAML(name)
}

func isYAML(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
}

// learnBlockers reads the trials, so as to mask them in a builder's prompt. No
// check quotes a blocker, but the builder's own code can print one for the gate
// to pass back.
func (s *Shop) learnBlockers(ctx context.Context, change *git.Change) error {
	s.holdout, s.blockers = s.findHoldout(), &redact.Masker{}
	for _, tree := range []*git.Tree{change.Standing, change.After} {
		paths, err := tree.Paths(ctx)
		if err != nil {
			return err
		}
		for _, name := range paths {
			if trials.IsWithheld(name) {
				content, _ := tree.Read(name) // What cannot be read is no trial.
				s.blockers.Add(withheldLines(string(content))...)
			}
		}
	}
	// The trials check reports a holdout folder that cannot be read.
	entries, _ := os.ReadDir(s.holdout.folder)
	for _, entry := range entries {
		if isYAML(entry.Name()) {
			content, _ := fs.ReadFile(os.DirFS(s.holdout.folder), entry.Name())
			s.blockers.Add(withheldLines(string(content))...)
		}
	}
	return nil
}

// WithoutBlockers masks the trials' withheld lines in a text.
func (s *Shop) WithoutBlockers(text string) string { return s.blockers.Mask(text) }

var (
	publicLine = regexp.MustCompile(`^(id|title|description|inspired_by|severity):|^[\s-]*\w+:\s*$`)
	lineLeader = regexp.MustCompile(`^[\s-]*(text:)?\s*`)
)

// withheldLines are the lines of a trial file that tell of its blockers.
func withheldLines(file string) []string {
	var lines []string
	for line := range strings.Lines(file) {
		if !publicLine.MatchString(line) {
			lines = append(lines, strings.Trim(lineLeader.ReplaceAllString(line, ""), "\"' \t\r\n"))
		}
	}
	return lines
}
