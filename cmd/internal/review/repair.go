package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/workshop"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// repair has the builder mend the verified claims, and keeps its work only if
// that is shown to help and to do no harm.
func (r *review) repair(ctx context.Context) error {
	r.shop.Say("Round %d: the builder is repairing what was verified", r.report.Rounds)
	attempt, err := r.shop.Build(ctx, workshop.Task{
		From: r.report.Revision, Prompt: r.repairPrompt(), Log: r.logStem("builder"), Message: r.repairMessage(),
	})
	if err != nil {
		return err
	}
	rejected, err := r.integrate(ctx, attempt)
	if err == nil {
		r.report.Repairs = append(r.report.Repairs, Repair{Round: r.report.Rounds, Commit: attempt.Commit, Kept: rejected == "", Rejected: rejected})
	}
	return err
}

func (r *review) integrate(ctx context.Context, attempt workshop.Attempt) (rejected string, err error) {
	if attempt.Tree == r.report.Tree && len(attempt.EditedContracts) == 0 {
		return "it changes nothing", nil
	}
	if rejected, err = r.lowersBar(ctx, attempt); err != nil || rejected != "" {
		return rejected, err
	}
	claims, rejected, err := r.retry(ctx, attempt.Commit)
	if err != nil || rejected != "" {
		return rejected, err
	}
	if rejected, err = r.breaksProof(ctx, attempt.Commit); err != nil || rejected != "" {
		return rejected, err
	}
	if err := r.shop.Advance(ctx, r.Branch, attempt.Commit); err != nil {
		return "", err
	}
	r.report.Revision, r.report.Tree, r.report.Branch, r.report.Claims = attempt.Commit, attempt.Tree, r.Branch, claims
	return "", nil
}

func (r *review) lowersBar(ctx context.Context, attempt workshop.Attempt) (string, error) {
	results, err := r.shop.LoweredBar(ctx, attempt)
	for _, result := range results {
		if at := slices.IndexFunc(result.Findings, func(f gate.Finding) bool { return f.Blocking }); at >= 0 {
			return fmt.Sprintf("the gate blocks it (%s at %s)", result.Findings[at].Rule, result.Findings[at].Where()), nil
		}
		if !result.RanInFull() {
			return "it could not be scanned: " + result.Reason, nil
		}
	}
	return "", err
}

// retry runs every reproduction that has ever been verified on a new revision.
func (r *review) retry(ctx context.Context, revision string) (claims []Claim, rejected string, err error) {
	claims, rejected = slices.Clone(r.report.Claims), "no reproduction passes after it"
	for i, claim := range claims {
		if claim.Status != Verified {
			continue
		}
		now, err := r.lab.reproduce(ctx, revision, claim.Reproduction)
		switch {
		case err != nil:
			return nil, "", err
		case now.Status == Unknown:
			return nil, fmt.Sprintf("after it, %q cannot be tried: %s", claim.Title, now.Reason), nil
		case now.Status == Verified && claim.Repaired:
			return nil, fmt.Sprintf("it brings back %q", claim.Title), nil
		case now.Status == Verified:
			claims[i].Evidence = now
		case !claim.Repaired:
			claims[i].Repaired, claims[i].Reason, rejected = true, "its reproduction failed, and passes after the repair", ""
		}
		claims[i].Revision = revision
	}
	return claims, rejected, nil
}

func (r *review) breaksProof(ctx context.Context, revision string) (string, error) {
	if len(r.shop.Bar.Blocks) == 0 {
		return "", nil
	}
	if r.proven == nil {
		before, err := r.prove(ctx, r.report.Revision)
		if err != nil {
			return "", err
		}
		r.proven = &before
	}
	after, err := r.prove(ctx, revision)
	if err != nil {
		return "", err
	}
	if command := workshop.BrokenProof(*r.proven, after); command != "" {
		return fmt.Sprintf("it breaks `%s`, which passed", command), nil
	}
	if len(workshop.Proofs(after, gate.StatusPass)) < len(workshop.Proofs(*r.proven, gate.StatusPass)) {
		return "a proof that passed can no longer be run", nil
	}
	r.proven = &after
	return "", nil
}

func (r *review) prove(ctx context.Context, revision string) (gate.Report, error) {
	request := r.shop.Request
	// With no output folder, the evidence of the gate's last round stays as it is.
	request.Head, request.Only, request.OutDir = revision, []gate.CheckID{gate.CheckProof}, ""
	r.lab.revision = ""
	seen, err := r.lab.bench.Observe(ctx, request)
	report, _ := round.Conclude(seen, ledger.Ledger{}, request.Waivers)
	return report, err
}

func (r *review) repairPrompt() string {
	var out strings.Builder
	out.WriteString(workshop.Brief(r.shop.Bar))
	out.WriteString("\n## Your task\nEach defect below was reproduced. Mend its cause, at every site that shares it, with the smallest diff, and add a test. " +
		"Each reproduction will be run again as it stands here, and must then exit with 0.\n")
	for _, claim := range r.report.open() {
		fmt.Fprintf(&out, "\n## Defect: %s\n", render.Line(claim.Title))
		for _, fact := range claim.facts() {
			out.WriteString(fact + "\n")
		}
		fmt.Fprintf(&out, "%s\nIts output:\n%s\n", render.Fence("sh", claim.Reproduction), render.Fence("", claim.Output))
	}
	if repairs := r.report.Repairs; len(repairs) > 0 && !repairs[len(repairs)-1].Kept {
		fmt.Fprintf(&out, "\n## The last attempt was discarded\nDo not repeat it: %s.\n", repairs[len(repairs)-1].Rejected)
	}
	return out.String()
}

func (r *review) repairMessage() string {
	message := "Repair what the review verified\n\nThe builder was asked to mend:\n"
	for _, claim := range r.report.open() {
		message += "- " + render.Line(claim.Title) + "\n"
	}
	return message
}
