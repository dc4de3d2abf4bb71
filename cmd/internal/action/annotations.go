package action

import (
	"cmp"
	"slices"
	"strings"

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
