package trials

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Agents are the three roles. One with no command is not set.
type Agents struct {
	Attacker, Inspector, Holdout agent.Agent
	Change                       *git.Change
	Surface                      Surface
	// Announce is told what is being done.
	Announce func(step string)
}

// Attack takes each trial up the ladder. It must come before any blocker runs,
// whose data the attacker could otherwise read back from the app.
func (a Agents) Attack(ctx context.Context, bench *Bench) map[string][]Iteration {
	attacks := map[string][]Iteration{}
	var failure error
	for _, trial := range bench.set.Trials {
		iterations := []Iteration{}
		for _, stage := range stageNames {
			it := Iteration{Stage: stage, Recorded: true}
			// An agent that hangs or is not signed in would only do so again.
			if failure == nil {
				a.Announce(fmt.Sprintf("Attacking %s: %s", trial.ID, stage))
				failure = a.playStage(ctx, bench, trial, &it, iterations)
			}
			if failure != nil {
				it.Problem = failure.Error()
			}
			if iterations = append(iterations, it); failure != nil || endsLadder(iterations) {
				break
			}
		}
		attacks[trial.ID] = iterations
	}
	return attacks
}

func (a Agents) playStage(ctx context.Context, bench *Bench, trial Trial, it *Iteration, earlier []Iteration) error {
	type attacks struct {
		Plans []Attack `json:"plans"`
	}
	written, err := askBlind(ctx, a.Change, a.Attacker, attackerPrompt(trial, a.Surface, it.Stage, earlier), func(answer attacks) error {
		if len(answer.Plans) < fewestPlans || len(answer.Plans) > mostPlans {
			return fmt.Errorf("it has %s; write %d to %d", phrase.Count(len(answer.Plans), "plan"), fewestPlans, mostPlans)
		}
		for n, attack := range answer.Plans {
			if _, err := compile(attack.Steps, a.Surface.Users); err != nil {
				return fmt.Errorf("plan %d, %w", n+1, err)
			}
		}
		return nil
	})
	for _, attack := range written.Plans {
		if err == nil && !endsLadder([]Iteration{*it}) {
			_, err = bench.attack(ctx, it, attack)
		}
	}
	if err != nil || a.Inspector.Command == "" {
		return err
	}

	type inspection struct {
		Findings []Observation `json:"findings"`
	}
	found, err := askBlind(ctx, a.Change, a.Inspector, inspectorPrompt(trial, a.Surface, *it), func(answer inspection) error {
		return it.checkFindings(answer.Findings)
	})
	if err != nil {
		return err
	}
	// To refuse a sentence would tell the inspector that it had guessed a blocker.
	for i, finding := range found.Findings {
		found.Findings[i].Summary = bench.set.conceal(finding.Summary)
	}
	it.addFindings(found.Findings)
	return nil
}

// askBlind asks an agent in a new folder that holds nothing but its own program.
func askBlind[T any](ctx context.Context, change *git.Change, who agent.Agent, prompt string, check func(T) error) (T, error) {
	folder, err := agent.ExportProgram(change, who)
	if err != nil {
		return *new(T), err
	}
	defer folder.Remove()
	return agent.Ask(ctx, who, agent.Call{Dir: folder.Path, Prompt: prompt}, check)
}

// Plan has the holdout agent write a plan for each blocker that is only a
// sentence. Why it failed may quote the sentence, so only reveal is told that.
func (a Agents) Plan(ctx context.Context, set Set, reveal io.Writer) Set {
	set.Trials = slices.Clone(set.Trials)
	broken := ""
	for t, trial := range set.Trials {
		set.Trials[t].blockers = slices.Clone(trial.blockers)
		for n, b := range trial.blockers {
			if b.planned() || b.unplanned != "" {
				continue
			}
			if b.unplanned = broken; broken == "" {
				a.Announce(fmt.Sprintf("Planning blocker %d of %s", n+1, trial.ID))
				var err error
				if b.written, b.plan, err = a.planSentence(ctx, trial, b.text); err != nil {
					b.unplanned, broken = explainUnplanned(err, trial, reveal)
				}
			}
			set.Trials[t].blockers[n] = b
		}
	}
	return set
}

// explainUnplanned gives a reason that holds none of the agent's words, and
// repeats it as broken if other blockers would fare no better.
func explainUnplanned(err error, trial Trial, reveal io.Writer) (reason, broken string) {
	if reveal != nil {
		fmt.Fprintf(reveal, "# %s\n", strings.ReplaceAll(err.Error(), "\n", "\n# "))
	}
	why := fmt.Sprintf("; `gauntlet trials replay %s --reveal` shows why", trial.ID)
	if errors.Is(err, agent.ErrNoUsableAnswer) {
		return "the holdout agent twice gave no usable plan" + why, ""
	}
	reason, _, quotesOutput := strings.Cut(err.Error(), "\n")
	if quotesOutput {
		reason += why
	}
	return reason, reason
}

func (a Agents) planSentence(ctx context.Context, trial Trial, sentence string) ([]Step, plan.Plan, error) {
	folder, err := agent.ExportForJudge(ctx, a.Change, a.Holdout)
	if err != nil {
		return nil, plan.Plan{}, err
	}
	defer folder.Remove()
	type written struct {
		Steps []Step `json:"steps"`
	}
	var compiled plan.Plan
	answer, err := agent.Ask(ctx, a.Holdout, agent.Call{Dir: folder.Path, Prompt: holdoutPrompt(trial, a.Surface, sentence)}, func(answer written) (err error) {
		compiled, err = compile(answer.Steps, a.Surface.Users)
		return err
	})
	return answer.Steps, compiled, err
}
