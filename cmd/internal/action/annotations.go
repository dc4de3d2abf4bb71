package action

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// maxAnnotations bounds a check run's annotations. Every 50 cost a request,
// and a repository's jobs share 1,000 requests an hour.
const maxAnnotations = 500

// annotationsOf remarks on each finding that is not waived, blocking ones first.
func annotationsOf(report gate.Report) []github.Annotation {
	var blocking, advisory []github.Annotation
	for _, finding := range report.Findings() {
		switch {
		case finding.Blocking:
			blocking = append(blocking, annotationOf(finding))
		case finding.Waiver == nil:
			advisory = append(advisory, annotationOf(finding))
		}
	}
	return slices.Concat(blocking, advisory)
}

func annotationOf(finding gate.Finding) github.Annotation {
	lines := []string{cmp.Or(finding.Message, finding.Rule)}
	if finding.Remedy != "" {
		lines = append(lines, "Fix: "+finding.Remedy)
	}
	if finding.Blocking && finding.Waivable {
		lines = append(lines, "If it is intended, a maintainer comments: "+render.AcceptComment(finding.ID))
	}
	return github.Annotation{
		Path: finding.Path, Line: finding.Line, Failure: finding.Blocking,
		Title: render.Line(finding.Rule), Message: render.Plain(strings.Join(lines, "\n")),
	}
}

// placeOnHead moves annotations from the lines of the test merge commit, where
// the checks saw them, to those of the head, where GitHub shows them. The two
// differ in a file that the base has changed too.
func (c checkout) placeOnHead(ctx context.Context, report gate.Report, annotations []github.Annotation) []github.Annotation {
	var paths []string
	for _, annotation := range annotations {
		if annotation.Line > 0 && len(paths) < maxAnnotations && !slices.Contains(paths, annotation.Path) {
			paths = append(paths, annotation.Path)
		}
	}
	if report.Merge == "" || len(paths) == 0 {
		return annotations
	}
	// If either step fails, the lines stay as the checks saw them.
	args := []string{"--literal-pathspecs", "diff-tree", "-r", "--patch", "--unified=0", report.Merge, report.Head, "--"}
	patch, _ := c.repo.Run(ctx, append(args, paths...)...)
	files, _, _ := gitdiff.Parse(strings.NewReader(patch + "\n"))

	placed := slices.Clone(annotations)
	for _, file := range files {
		for i, annotation := range annotations {
			if annotation.Path == file.NewName {
				placed[i].Line = lineAfter(file.TextFragments, annotation.Line)
			}
		}
	}
	return placed
}

// lineAfter follows a line through the hunks of a patch without context.
func lineAfter(hunks []*gitdiff.TextFragment, line int) int {
	moved := line
	for _, hunk := range hunks {
		// A hunk that only adds gives the line that it follows.
		if int(hunk.OldPosition+max(hunk.OldLines, 1)) <= line {
			moved += int(hunk.NewLines - hunk.OldLines)
		}
	}
	return moved
}
