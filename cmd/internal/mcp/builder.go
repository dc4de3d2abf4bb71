package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

func (s *server) offerBuilderTools() {
	offer(s, "run_gate", changes, "Judge the working tree against its contract, and record the round. This runs the contract's commands, so it takes as long as they do. "+
		"Returns the report: a verdict of PASS or CONDITIONAL PASS is a pass, FAIL and NOT JUDGED are not. Each finding has a remedy.", s.runGate)
	offer(s, "scan", reads, "Scan the diff for a lowered bar (deleted, skipped or weakened tests, suppressions, loosened configuration) and for secrets. "+
		"It is quick, runs none of the code and records no round.", s.scan)
	offer(s, "explain", reads, "Give a rule's reason, example, cure and blind spots, or with no rule, list the rules.", explain)
	offer(s, "read_ledger", reads, "Read this branch's earlier rounds: their verdicts, what was new, fixed and open in each, and any stop condition.", s.readLedger)
}

// builderRequest masks the blockers' sentences, which a linter or a test might print.
func (s *server) builderRequest(ctx context.Context) round.Request {
	request := s.Request
	request.Runner.Masker = &redact.Masker{}
	// What keeps the trials from being read is for the round itself to report.
	if rig, err := round.OpenRig(ctx, request); err == nil {
		rig.Set.Mask(request.Runner.Masker)
		rig.Close()
	}
	return request
}

type gateInput struct {
	Only []gate.CheckID `json:"only,omitempty" jsonschema:"run only these checks, such as proof or trials; the run is then partial and records no round"`
}

func (s *server) runGate(ctx context.Context, in gateInput) (gate.Report, error) {
	for _, id := range in.Only {
		if !slices.Contains(checks.IDs(), id) {
			return gate.Report{}, fmt.Errorf("only names %q, which is no check; choose from %s", id, checks.IDs())
		}
	}
	request := s.builderRequest(ctx)
	request.Only = in.Only
	folder, err := round.OpenFolder(ctx, request, "")
	if err != nil {
		return gate.Report{}, err
	}
	defer folder.Close()
	report, err := round.Local(ctx, request, folder)
	if err != nil {
		return gate.Report{}, errors.New(request.Runner.Masker.Mask(err.Error()))
	}
	return report, nil
}

func (s *server) scan(ctx context.Context, _ struct{}) (gate.Report, error) {
	return round.Scan(ctx, s.Request)
}

type explainInput struct {
	Rule string `json:"rule,omitempty" jsonschema:"a finding's rule, such as test-skipped"`
}

type explanation struct {
	Text string `json:"text"`
}

func explain(_ context.Context, in explainInput) (explanation, error) {
	if in.Rule == "" {
		return explanation{render.RuleList(checks.Rules())}, nil
	}
	rule, err := round.Rule(in.Rule)
	return explanation{render.Rule(rule)}, err
}

type history struct {
	Branch string         `json:"branch"`
	Rounds []ledger.Round `json:"rounds"`
	Note   string         `json:"note,omitempty"`
}

func (s *server) readLedger(ctx context.Context, _ struct{}) (history, error) {
	repo, err := git.Open(ctx, s.Request.Dir)
	if err != nil {
		return history{}, err
	}
	folder, err := round.OpenFolder(ctx, s.Request, "")
	if err != nil {
		return history{}, err
	}
	defer folder.Close()
	branch := repo.Branch(ctx, s.Request.Head)
	kept, note, err := folder.Ledger(branch)
	return history{branch, append([]ledger.Round{}, kept.Rounds...), note}, err
}
