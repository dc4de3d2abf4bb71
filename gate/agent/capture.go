package agent

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Captured is what an agent made of an export.
type Captured struct {
	// Tree is the id of a git tree.
	Tree string
	// Refused lists the frozen paths that the agent changed.
	Refused []string
}

// Capture stores the export's files in repo, as `git add --all` would, and
// touches neither its index nor its branches. Paths that were hidden from the
// agent, and those that frozen picks, stay as they were exported.
func (e *Export) Capture(ctx context.Context, repo *git.Repo, frozen func(name string) bool) (Captured, error) {
	captured, err := e.capture(ctx, repo, frozen)
	if err != nil {
		return Captured{}, fmt.Errorf("cannot read what the agent wrote: %w", err)
	}
	return captured, nil
}

func (e *Export) capture(ctx context.Context, repo *git.Repo, frozen func(string) bool) (captured Captured, err error) {
	gitDir, err := repo.Run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return captured, err
	}
	scratch, err := git.NewTempDir()
	if err != nil {
		return captured, err
	}
	defer scratch.Remove()
	staging := repo.WithEnv("GIT_DIR="+gitDir, "GIT_WORK_TREE="+e.Path, "GIT_INDEX_FILE="+filepath.Join(scratch.Path, "index"))
	// After a failure the later commands are skipped, and err keeps the cause.
	run := func(args ...string) (out string) {
		if err == nil {
			out, err = staging.Run(ctx, slices.Concat(e.stagingOptions(), args)...)
		}
		return out
	}

	run("read-tree", e.tree)
	run("add", "--all")
	var undone []string
	changed := run("diff-index", "--cached", "-z", "--name-only", "--no-renames", e.tree)
	for name := range strings.FieldsFuncSeq(changed, func(r rune) bool { return r == 0 }) {
		switch {
		case e.hides(name):
			undone = append(undone, name)
		case frozen(name):
			undone, captured.Refused = append(undone, name), append(captured.Refused, name)
		}
	}
	for names := range slices.Chunk(undone, 500) {
		run(append([]string{"reset", "--quiet", e.tree, "--"}, names...)...)
	}
	captured.Tree = run("write-tree")
	return captured, err
}

// stagingOptions override the settings that describe the user's own checkout.
func (e *Export) stagingOptions() []string {
	options := []string{"-C", e.Path, "--literal-pathspecs", "-c", "core.fileMode=true", "-c", "core.symlinks=true"}
	for _, setting := range []string{"sparseCheckout", "splitIndex", "safecrlf", "ignoreStat"} {
		options = append(options, "-c", "core."+setting+"=false")
	}
	return options
}
