package mcp

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

func (s *server) offerRunTools() {
	offer(s, "start_run", changes, "Begin a run: run the contract's setup, and start the app afresh. The other roles' servers then use this run.", s.startRun)
	offer(s, "read_holdout_results", reads, "Read, for each blocker, how many assertions held in each attempt, and which attempt counts. No text or plan is given.", s.readHoldouts)
	offer(s, "assemble_run_report", reads, "Judge one trial on what has been recorded so far: its findings, holdout score, risk, coverage and confidence. It holds no blocker.", s.assembleReport)
	offer(s, "assemble_final_clearance", changes, "Judge the whole run, and stop its app. The worst trial decides, and a stage or blocker that was not played is not_judged. It holds no blocker.", s.assembleClearance)
}

func (s *server) offerEitherPlan() {
	type input struct {
		target
		Blocker int           `json:"blocker,omitempty" jsonschema:"a blocker's number, to act as the holdout evaluator; leave it out to act as the attacker"`
		Stage   string        `json:"stage,omitempty" jsonschema:"for an attack, the stage that it is meant for"`
		Goal    string        `json:"goal,omitempty" jsonschema:"for an attack, what it tries"`
		Steps   []trials.Step `json:"steps,omitempty"`
	}
	type result struct {
		PlanID  string `json:"plan_id,omitempty"`
		Attempt int    `json:"attempt,omitempty"`
		trials.Execution
	}
	offer(s, "execute_plan", changes, "Without blocker: "+attackHelp+"\n\nWith blocker: "+evaluateHelp+"\n\n"+trials.PlanGuide, func(ctx context.Context, in input) (result, error) {
		if in.Blocker != 0 {
			seen, err := s.evaluate(ctx, evaluateInput{in.target, in.Blocker, in.Steps})
			return result{Attempt: seen.Attempt, Execution: seen.Execution}, err
		}
		seen, err := s.attack(ctx, attackInput{in.target, in.Stage, in.Goal, in.Steps})
		return result{PlanID: seen.ID, Execution: seen.Execution}, err
	})
}

func (s *server) offerEitherRecord() {
	type input struct {
		stageInput
		Findings []trials.Observation `json:"findings,omitempty" jsonschema:"give these, even none, to act as the inspector"`
	}
	offer(s, "record_iteration", changes, recordHelp+" With findings: "+inspectHelp, func(ctx context.Context, in input) (recorded, error) {
		return s.recordStage(ctx, in.stageInput, in.Findings)
	})
}

type startInput struct {
	TrialIDs []string `json:"trial_ids,omitempty" jsonschema:"the trials to run; all if left out"`
}

type started struct {
	RunID    string   `json:"run_id"`
	TrialIDs []string `json:"trial_ids"`
}

func (s *server) startRun(ctx context.Context, in startInput) (started, error) {
	request := s.Request
	request.Trials.IDs = in.TrialIDs
	rig, err := round.OpenRig(ctx, request)
	if err != nil {
		return started{}, err
	}
	defer rig.Close()
	switch {
	case rig.Set.Err != nil:
		return started{}, rig.Set.Err
	case len(rig.Set.Trials) == 0:
		return started{}, errors.New("there are no trials in " + trials.Folder + "; `gauntlet trials new` drafts some")
	}
	at := rig.Revision
	fresh := run{Schema: runSchema, Base: at.Base, Head: at.Head, Tree: at.Tree, Uncommitted: at.Uncommitted, Threshold: rig.Settings.Trials.Threshold}
	var ids []string
	salt := rand.Text()
	for _, trial := range rig.Set.Trials {
		fresh.Plays, ids = append(fresh.Plays, trials.NewPlay(trial, salt)), append(ids, trial.ID)
	}
	err = s.exclusively(ctx, func(folder *output.Folder) error {
		fresh.ID = newRunID()
		s.stopApp()
		if err := s.ensureApp(ctx, folder, &fresh); err != nil {
			return err
		}
		return errors.Join(save(folder, fresh), s.runs.prune(folder))
	})
	return started{fresh.ID, ids}, err
}

type trialHoldouts struct {
	TrialID  string           `json:"trial_id"`
	Blockers []trials.Holdout `json:"blockers"`
}

type holdouts struct {
	RunID  string          `json:"run_id"`
	Trials []trialHoldouts `json:"trials"`
}

func (s *server) readHoldouts(_ context.Context, in everyOrOne) (holdouts, error) {
	stored, plays, err := s.plays(in)
	found := holdouts{RunID: stored.ID}
	for _, play := range plays {
		found.Trials = append(found.Trials, trialHoldouts{play.ID, play.Holdouts})
	}
	return found, err
}

type judgement struct {
	RunID     string         `json:"run_id"`
	Clearance gate.Clearance `json:"clearance" jsonschema:"pass, conditional, not_judged or block"`
	Risk      gate.Risk      `json:"risk"`
	Report    gate.Report    `json:"report"`
}

func (s *server) judge(r run, plays []trials.Play) judgement {
	result := trials.Judge(plays, r.Threshold)
	seen := gate.Report{Base: r.Base, Head: r.Head, Tree: r.Tree, Uncommitted: r.Uncommitted, Partial: true, Checks: []gate.Result{result}}
	report, _ := round.Conclude(round.Observation{Report: seen}, ledger.Ledger{}, s.Request.Waivers)
	return judgement{r.ID, result.Trials.Clearance, result.Trials.Risk, report}
}

func (s *server) assembleReport(_ context.Context, in target) (judgement, error) {
	stored, err := s.runs.read(in.RunID)
	if err != nil {
		return judgement{}, err
	}
	play, err := stored.play(in.TrialID)
	if err != nil {
		return judgement{}, err
	}
	return s.judge(stored, []trials.Play{*play}), nil
}

func (s *server) assembleClearance(ctx context.Context, in runRef) (whole judgement, err error) {
	err = s.exclusively(ctx, func(*output.Folder) error {
		stored, err := s.runs.read(in.RunID)
		if err != nil {
			return err
		}
		if s.host != nil && s.host.runID == stored.ID {
			s.stopApp()
		}
		whole = s.judge(stored, stored.Plays)
		return nil
	})
	return whole, err
}
