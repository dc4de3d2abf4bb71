package review

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// weigh adds a claim to the report, with what the evidence makes of it.
func (r *review) weigh(ctx context.Context, tree *git.Tree, charter string, allegation Allegation) (err error) {
	allegation.Reproduction = strings.TrimSpace(allegation.Reproduction)
	claim := Claim{ID: identify(allegation), Charter: charter, Allegation: allegation, Revision: r.report.Revision}
	at := slices.IndexFunc(r.report.Claims, func(c Claim) bool { return c.ID == claim.ID })
	if at >= 0 && r.report.Claims[at].Revision == claim.Revision {
		return nil
	}
	missing := func(c Citation) bool { return !c.existsIn(tree) }
	claim.OtherSites = slices.DeleteFunc(claim.OtherSites, missing)
	switch invented := slices.IndexFunc(claim.Citations, missing); {
	case claim.Reproduction != "":
		claim.Citations = slices.DeleteFunc(claim.Citations, missing)
		if claim.Evidence, err = r.lab.reproduce(ctx, claim.Revision, claim.Reproduction); err != nil {
			return err
		}
	case len(claim.Citations) == 0:
		claim.Evidence = Evidence{Status: Unknown, Reason: "it has no reproduction and cites no line"}
	case invented >= 0:
		claim.Evidence = Evidence{Status: Unknown, Reason: fmt.Sprintf("it cites %s, which does not exist or reads otherwise", claim.Citations[invented])}
	default:
		claim.Evidence = Evidence{Status: Assumed, Reason: "it argues from lines that exist, and nothing was run"}
	}
	if at >= 0 {
		r.report.Claims[at] = claim
	} else {
		r.report.Claims = append(r.report.Claims, claim)
	}
	return nil
}

// identify makes one claim of those that share a reproduction.
func identify(allegation Allegation) string {
	identity := "run " + allegation.Reproduction
	if allegation.Reproduction == "" {
		identity = fmt.Sprint("read ", allegation.Title, allegation.Citations)
	}
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%x", sum[:8])
}

func (c Citation) String() string { return fmt.Sprintf("%s:%d", c.Path, c.Line) }

func (c Citation) existsIn(tree *git.Tree) bool {
	content, err := tree.Read(c.Path)
	lines := slices.Collect(strings.Lines(string(content)))
	if err != nil || agent.Withheld(c.Path) || c.Line < 1 || c.Line > len(lines) {
		return false
	}
	fold := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	// A quotation may run on past the line that it starts on.
	end := min(c.Line+strings.Count(c.Quote, "\n"), len(lines))
	return strings.Contains(fold(strings.Join(lines[c.Line-1:end], "")), fold(c.Quote))
}
