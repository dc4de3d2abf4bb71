package mcp

import (
	"context"
	"errors"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
)

const (
	attackHelp = "Have Gauntlet execute a plan against the app, and return the replies and the assertions that failed. The plan joins the trial's open stage: " +
		"baseline (ordinary use), boundary (edge values), adversarial_misuse (other users, no identity, replays, races), then targeted_escalation " +
		"(variations on what looked wrong). A stage takes two to four plans. Attack every trial before the holdout evaluator begins."
	recordHelp  = "End a trial's stage. Its record is every plan that was executed in it, with the results that Gauntlet saw."
	inspectHelp = "Give a stage's findings, or an empty list if nothing is wrong. Each names the plan that shows it. A failed assertion may be the attacker's mistake: " +
		"report only what is wrong with the API. A finding that names a blocker is rejected."
)

type listing struct {
	Trials []trials.Trial `json:"trials"`
	trials.Surface
}

func (s *server) offerListTrials() {
	offer(s, "list_trials", reads, "List the trials, each with the surface to probe, and the app's users and OpenAPI document. Blockers are withheld.",
		func(ctx context.Context, _ struct{}) (listing, error) {
			rig, err := round.OpenRig(ctx, s.Request)
			if err != nil {
				return listing{}, err
			}
			defer rig.Close()
			if rig.Set.Err != nil && s.Role != orchestrator {
				return listing{}, errors.New("a trial cannot be read; a maintainer can see why with `gauntlet trials list`")
			}
			found := listing{[]trials.Trial{}, rig.Surface}
			for _, trial := range rig.Set.Trials {
				trial.File = "" // That is where its blockers are.
				found.Trials = append(found.Trials, trial)
			}
			return found, rig.Set.Err
		})
}

type attackInput struct {
	target
	Stage string        `json:"stage,omitempty" jsonschema:"the stage that the plan is meant for; the open one if left out"`
	Goal  string        `json:"goal,omitempty" jsonschema:"what the plan tries, in a few words"`
	Steps []trials.Step `json:"steps"`
}

func (s *server) offerAttack() {
	offer(s, "execute_plan", changes, attackHelp+"\n\n"+trials.PlanGuide, s.attack)
}

func (s *server) attack(ctx context.Context, in attackInput) (result trials.AttackResult, err error) {
	const over = "the holdout evaluator has begun, and the app may now hold what its plans wrote; no more probes are taken until a new run starts the app afresh"
	err = s.update(ctx, in.target, func(t turn) error {
		if t.run.Sealed {
			return errors.New(over)
		}
		return s.withBench(ctx, t, func(bench *trials.Bench) (err error) {
			if _, err := t.folder.Read(taintFile); err == nil {
				return errors.New(over)
			}
			result, err = t.play.Attack(ctx, bench, in.Stage, trials.Attack{Goal: in.Goal, Steps: in.Steps})
			return err
		})
	})
	return result, err
}

type everyOrOne struct {
	runRef
	TrialID string `json:"trial_id,omitempty" jsonschema:"the trial; all of the run's if left out"`
}

// plays reads a run, and picks the trials that were asked for.
func (s *server) plays(which everyOrOne) (run, []trials.Play, error) {
	stored, err := s.runs.read(which.RunID)
	if err != nil || which.TrialID == "" {
		return stored, stored.Plays, err
	}
	play, err := stored.play(which.TrialID)
	if err != nil {
		return stored, nil, err
	}
	return stored, []trials.Play{*play}, nil
}

type trialRecords struct {
	TrialID    string             `json:"trial_id"`
	Title      string             `json:"title"`
	NextStage  string             `json:"next_stage" jsonschema:"the stage that takes plans; empty once the ladder has ended"`
	Iterations []trials.Iteration `json:"iterations"`
}

type records struct {
	RunID  string         `json:"run_id"`
	Trials []trialRecords `json:"trials"`
}

func (s *server) offerReadIterations() {
	offer(s, "read_iteration_records", reads, "Read the attacker's plans so far, stage by stage, with what the app answered and the inspector's findings.",
		func(_ context.Context, in everyOrOne) (records, error) {
			stored, plays, err := s.plays(in)
			found := records{RunID: stored.ID}
			for _, play := range plays {
				found.Trials = append(found.Trials, trialRecords{play.ID, play.Title, play.NextStage(), play.Iterations})
			}
			return found, err
		})
}

type stageInput struct {
	target
	Stage string `json:"stage,omitempty" jsonschema:"the stage; the latest that has plans if left out"`
}

type recorded struct {
	Stage     string `json:"stage"`
	Plans     int    `json:"plans"`
	Findings  int    `json:"findings"`
	NextStage string `json:"next_stage" jsonschema:"the stage that takes plans; empty once the ladder has ended"`
}

func (s *server) offerRecordStage() {
	offer(s, "record_iteration", changes, recordHelp, func(ctx context.Context, in stageInput) (recorded, error) { return s.recordStage(ctx, in, nil) })
}

func (s *server) offerInspect() {
	type input struct {
		stageInput
		Findings []trials.Observation `json:"findings"`
	}
	offer(s, "record_iteration", changes, inspectHelp, func(ctx context.Context, in input) (recorded, error) {
		return s.recordStage(ctx, in.stageInput, append([]trials.Observation{}, in.Findings...))
	})
}

// recordStage takes nil findings to mean that nobody has inspected the stage.
func (s *server) recordStage(ctx context.Context, in stageInput, findings []trials.Observation) (done recorded, err error) {
	rig, err := round.OpenRig(ctx, s.Request)
	if err != nil {
		return done, err
	}
	defer rig.Close()
	err = s.update(ctx, in.target, func(t turn) error {
		it, err := t.play.Record(in.Stage)
		if err == nil && findings != nil {
			err = it.Inspect(rig.Set, findings)
		}
		if err == nil {
			done = recorded{it.Stage, len(it.Plans), len(it.Findings), t.play.NextStage()}
		}
		return err
	})
	return done, err
}
