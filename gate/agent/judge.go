package agent

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// HiddenFromJudges reports a path that an agent who judges a change may not
// see: what is Withheld, and where a builder makes its case.
func HiddenFromJudges(name string) bool {
	return Withheld(name) || strings.Contains("/"+name, "/.agents/artifacts/") ||
		slices.Contains([]string{contract.FileName, "ITERATION_LEDGER.md", "ACCEPTANCE_PACKET.md"}, path.Base(name))
}

// ExportForJudge is the change's head for an agent that judges it. The files
// that would steer that agent, or that its command names, are the base
// branch's, so that the change cannot instruct or replace its own judge.
func ExportForJudge(ctx context.Context, change *git.Change, judge Agent) (*Export, error) {
	export, err := NewExport(ctx, change, change.After, HiddenFromJudges)
	if err != nil {
		return nil, err
	}
	named := judge.namedPaths()
	var steering []string
	for _, file := range change.Files {
		for _, name := range []string{file.Old.Path, file.New.Path} {
			isNamed := slices.Contains(named, name)
			if name != "" && !HiddenFromJudges(name) && (isNamed || steers(name)) {
				steering = append(steering, name)
			}
		}
	}
	if err := export.restoreFrom(change.Standing, steering...); err != nil {
		export.Remove()
		return nil, err
	}
	return export, nil
}

// steers reports a file that coding agents obey without being asked to.
func steers(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return slices.Contains([]string{
			"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md",
			".agents", ".claude", ".codex", ".gemini", ".mcp.json",
		}, part)
	})
}

// DiffForJudge is the change as a patch, less what is HiddenFromJudges.
// Attributes cannot hide or convert a file in it.
func DiffForJudge(ctx context.Context, change *git.Change) (string, error) {
	var text []string
	for _, file := range change.Files {
		if !HiddenFromJudges(file.Old.Path) && !HiddenFromJudges(file.New.Path) {
			text = append(text, file.Old.Path, file.New.Path)
		}
	}
	var patch strings.Builder
	// Pairs stay together, so that a rename shows as one.
	for paths := range slices.Chunk(text, 500) {
		args := []string{"--literal-pathspecs", "diff-tree", "-r", "--patch", "--text", "--no-ext-diff", "--no-textconv", "--find-renames", change.Before.ID(), change.After.ID(), "--"}
		part, err := change.Repo.Run(ctx, append(args, slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return name == "" })...)...)
		if err != nil {
			return "", err
		}
		patch.WriteString(withoutBinaryContent(part) + "\n")
	}
	return patch.String(), nil
}

func withoutBinaryContent(patch string) string {
	const header = "\ndiff --git "
	files := strings.Split(patch, header)
	for i, file := range files {
		if strings.Contains(file, "\x00") {
			names, _, _ := strings.Cut(file, "\n")
			files[i] = names + "\n(binary content)"
		}
	}
	return strings.Join(files, header)
}
