// Package critic has a fresh agent score a change that it knows only by its
// goal, criteria, code and diff.
package critic

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Input is what the critic check needs.
type Input struct {
	Change   *git.Change
	Contract contract.Effective
	Critic   agent.Agent
	// BuilderModel names the model that wrote the change, or is "".
	BuilderModel string
	// OutDir takes the critic's log, under evidence/. With "" none is stored.
	OutDir string
}

type scores struct {
	Correctness  float64 `json:"correctness"`
	MinimalDiff  float64 `json:"minimal_diff"`
	EdgeCases    float64 `json:"edge_cases"`
	Architecture float64 `json:"architecture"`
}

type answer struct {
	Scores     scores `json:"scores" jsonschema:"each from 0 to 10"`
	BiggestGap string `json:"biggest_gap" jsonschema:"the one repair that would raise the scores most"`
	Pick       string `json:"pick,omitempty" jsonschema:"A or B, if you were shown both"`
	Model      string `json:"model,omitempty" jsonschema:"the model that you are"`
}

func (s scores) byName() map[string]float64 {
	return map[string]float64{"correctness": s.Correctness, "minimal_diff": s.MinimalDiff, "edge_cases": s.EdgeCases, "architecture": s.Architecture}
}

// weighted is rounded down to hundredths, so that nothing below the passing
// score can reach it. The margin absorbs floating-point error.
func (s scores) weighted() float64 {
	return math.Floor(40*s.Correctness+25*s.MinimalDiff+20*s.EdgeCases+15*s.Architecture+1e-6) / 100
}

func (a answer) validate() error {
	for name, score := range a.Scores.byName() {
		if score < 0 || score > 10 {
			return fmt.Errorf("%s is %v, and scores run from 0 to 10", name, score)
		}
	}
	if a.Scores.weighted() < gate.PassingScore && strings.TrimSpace(a.BiggestGap) == "" {
		return errors.New("a score below 9 needs a biggest_gap")
	}
	return nil
}

// Check asks the critic. It runs none of the change's code.
func Check(ctx context.Context, in Input) gate.Result {
	if in.Critic.Command == "" {
		return gate.NotApplicable(gate.CheckCritic, "no critic is set")
	}
	result, err := ask(ctx, in)
	if err != nil {
		return gate.NotJudged(gate.CheckCritic, err.Error())
	}
	return result
}

func ask(ctx context.Context, in Input) (gate.Result, error) {
	seen, err := gather(ctx, in, rand.N(2) == 0)
	if err != nil {
		return gate.Result{}, err
	}
	export, err := agent.ExportForJudge(ctx, in.Change, in.Critic)
	if err != nil {
		return gate.Result{}, err
	}
	defer export.Remove()
	call := agent.Call{Dir: export.Path, Prompt: seen.prompt()}
	if in.OutDir != "" {
		call.Log = filepath.Join(in.OutDir, "evidence", "critic.log")
	}
	reply, err := agent.Ask(ctx, in.Critic, call, answer.validate)
	if err != nil {
		return gate.Result{}, err
	}
	identity := gate.CriticIdentity{
		Command: in.Critic.Script(), Model: reply.Model, BuilderModel: in.BuilderModel, Shown: seen.list(),
		PromptDigest: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(call.Prompt))),
	}
	return judge(reply, seen, identity), nil
}

func judge(reply answer, seen material, identity gate.CriticIdentity) gate.Result {
	critique := &gate.Critique{
		Score: reply.Scores.weighted(), Scores: reply.Scores.byName(), BiggestGap: reply.BiggestGap,
		Pick: seen.reveal(reply.Pick), Identity: identity,
	}
	result := gate.Result{ID: gate.CheckCritic, Status: gate.StatusPass, Critique: critique, Summary: fmt.Sprintf("scored %.2f", critique.Score), Notes: seen.notes}
	if critique.Pick != "" {
		result.Summary += "; preferred the " + critique.Pick
	} else if seen.compares() {
		result.Notes = append(result.Notes, "The critic was shown the bar and the candidate, and picked neither.")
	}
	critique.Identity.Independence = "full"
	if reason := sharedBlindSpots(identity); reason != "" {
		critique.Identity.Independence = "reduced"
		result.Notes = append(result.Notes, "The critic's independence is reduced: "+reason+".")
	}
	if critique.Score < gate.PassingScore {
		finding := belowBar.Finding(fmt.Sprintf("The critic scores the change %.2f, below %.1f. The biggest gap: %s", critique.Score, gate.PassingScore, reply.BiggestGap))
		result.Findings = append(result.Findings, finding)
	}
	return result
}

// sharedBlindSpots says why the critic may think as the builder does, if it may.
func sharedBlindSpots(identity gate.CriticIdentity) string {
	critic, builder := strings.TrimSpace(identity.Model), strings.TrimSpace(identity.BuilderModel)
	switch {
	case critic == "" || strings.EqualFold(critic, "unknown"):
		return "it did not say which model it is"
	case builder == "" || strings.EqualFold(builder, "unknown"):
		return "the builder's model is unknown; name it in agents.builder_model"
	case strings.EqualFold(critic, builder):
		return "it is the same model as the builder"
	default:
		return ""
	}
}
