package mcp

import (
	"context"
	"errors"
	"fmt"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
)

const evaluateHelp = "Have Gauntlet execute a plan for one blocker, and return the replies and the assertions that failed. Write a plan whose assertions all hold " +
	"if the blocker does, and of which one fails if it does not. For a blocker that has a plan already, leave out steps: that plan runs, and its result is final. " +
	"The first such call ends the run's attack."

type revealed struct {
	ID          string             `json:"id"`
	Title       string             `json:"title"`
	Description string             `json:"description"`
	Blockers    []trials.Invariant `json:"blockers"`
	trials.Surface
}

func (s *server) offerGetTrial() {
	offer(s, "get_trial", reads, "Read a trial with its withheld blockers, and the app's users and OpenAPI document. "+
		"With no trial_id, it gives the run's only trial, or names its trials.", s.getTrial)
}

func (s *server) getTrial(ctx context.Context, in target) (revealed, error) {
	if in.TrialID == "" {
		stored, err := s.runs.read(in.RunID)
		if err != nil {
			return revealed{}, err
		}
		play, err := stored.play("")
		if err != nil {
			return revealed{}, err
		}
		in.TrialID = play.ID
	}
	request := s.Request
	request.Trials.IDs = []string{in.TrialID}
	rig, err := round.OpenRig(ctx, request)
	if err != nil {
		return revealed{}, err
	}
	defer rig.Close()
	trial, found := rig.Set.Find(in.TrialID)
	if !found {
		return revealed{}, errors.New("that trial has no file, and so no blockers")
	}
	return revealed{trial.ID, trial.Title, trial.Description, trial.Reveal(), rig.Surface}, nil
}

type evaluateInput struct {
	target
	Blocker int           `json:"blocker" jsonschema:"the blocker's number, from get_trial"`
	Steps   []trials.Step `json:"steps,omitempty"`
}

type evaluation struct {
	Attempt int `json:"attempt" jsonschema:"the number to give record_holdout_result"`
	trials.Execution
}

type attemptKey struct {
	run, trial       string
	blocker, attempt int
}

func (s *server) offerEvaluate() {
	offer(s, "execute_plan", changes, evaluateHelp+"\n\n"+trials.PlanGuide, s.evaluate)
}

func (s *server) evaluate(ctx context.Context, in evaluateInput) (seen evaluation, err error) {
	err = s.update(ctx, in.target, func(t turn) error {
		return s.withBench(ctx, t, func(bench *trials.Bench) (err error) {
			// The seal is stored first, since a call that is cancelled has still sent requests.
			seal := func() error {
				t.run.Sealed = true
				return errors.Join(t.folder.Write(taintFile, nil), save(t.folder, *t.run))
			}
			seen.Attempt, seen.Execution, err = t.play.Evaluate(ctx, bench, in.Blocker, in.Steps, seal)
			if err == nil && s.SavePlans && len(in.Steps) > 0 {
				s.written[attemptKey{t.run.ID, t.play.ID, in.Blocker, seen.Attempt}] = in.Steps
			}
			return err
		})
	})
	return seen, err
}

type holdoutInput struct {
	target
	Blocker int `json:"blocker" jsonschema:"the blocker's number, from get_trial"`
	Attempt int `json:"attempt,omitempty" jsonschema:"the attempt that execute_plan returned; the latest if left out"`
}

type holdoutResult struct {
	Attempt int  `json:"attempt"`
	Held    int  `json:"held" jsonschema:"the number of assertions that held"`
	Failed  int  `json:"failed" jsonschema:"the number that failed; any is a violation"`
	Saved   bool `json:"saved" jsonschema:"the plan was written into the trial's file"`
}

func (s *server) offerRecordHoldout() {
	offer(s, "record_holdout_result", changes, "Say which executed plan is the test of a blocker. Its result is what Gauntlet saw, and is final. "+
		"The report counts any failed plan that was set aside.", s.recordHoldout)
}

func (s *server) recordHoldout(ctx context.Context, in holdoutInput) (done holdoutResult, err error) {
	err = s.update(ctx, in.target, func(t turn) error {
		kept, err := t.play.RecordHoldout(in.Blocker, in.Attempt)
		if err != nil {
			return err
		}
		chosen, key := kept.Attempts[kept.Recorded-1], attemptKey{t.run.ID, t.play.ID, in.Blocker, kept.Recorded}
		done = holdoutResult{kept.Recorded, chosen.Held, chosen.Failed, s.written[key] != nil}
		if !done.Saved {
			return nil
		}
		rig, err := round.OpenRig(ctx, s.Request)
		if err != nil {
			return err
		}
		defer rig.Close()
		if err := rig.Set.SavePlan(t.play.ID, in.Blocker, s.written[key]); err != nil {
			return fmt.Errorf("the plan could not be saved (%w), so nothing was recorded; check that the trial's file can be written, and call again", err)
		}
		delete(s.written, key)
		return nil
	})
	return done, err
}
