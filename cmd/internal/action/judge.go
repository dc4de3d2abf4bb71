package action

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/packet"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

const containerHint = "The Docker action cannot see the runner's toolchains; to use them, switch to the native action, " +
	"OWNER/gauntlet/.github/actions/native."

var errForkUnderTarget = errors.New("refusing to run a fork's code under pull_request_target, where it could take the repository's secrets and write token; " +
	"trigger the workflow on pull_request, and post the ledger from workflow_run")

// judge runs one round and publishes it.
func (j *job) judge(ctx context.Context) (gate.Report, error) {
	if j.event.name == onPullRequestTarget && j.event.pull.FromFork() {
		return gate.Report{}, errForkUnderTarget
	}
	key, err := packet.LoadSigningKey(j.inputs.signingKey)
	if err != nil {
		return gate.Report{}, fmt.Errorf("the input `signing-key`: %w", err)
	}
	space, err := j.openWorkspace()
	if err != nil {
		return gate.Report{}, err
	}
	defer func() {
		if err := space.close(); err != nil {
			j.console.warn(fmt.Sprintf("Some files of the workspace could not be given back to its owner: %v", err))
		}
	}()
	repo, err := openCheckout(ctx, space.dir, j.env.serverURL, j.inputs.token)
	if err != nil {
		return gate.Report{}, err
	}
	t, err := j.locate(ctx, repo)
	if err != nil {
		return gate.Report{}, notJudged{err}
	}
	request := j.request(ctx, space, repo, t)
	folder, err := round.OpenFolder(ctx, request, j.options.Out)
	if err != nil {
		return gate.Report{}, err
	}
	defer folder.Close()
	if err := j.split(&request, space, folder); err != nil {
		return gate.Report{}, err
	}
	if err := round.Prepare(folder); err != nil {
		return gate.Report{}, err
	}

	request.OutDir = folder.Path
	// A standing contract that cannot be read grants nothing; the round reports it.
	standing, _ := round.StandingSettings(ctx, request)
	desk, talk := newWaiverDesk(j.client, standing.GitHub.SelfWaivers), newConversation(t)
	before := j.catchUp(ctx, talk, desk)
	request.Waivers, request.Ledger = before.waivers, ledger.Ledger{Rounds: before.ledger.history.Rounds, Frozen: before.frozen}

	seen, err := j.observe(ctx, space, repo, request)
	if err != nil {
		return gate.Report{}, err
	}
	if err := round.SaveShard(folder, seen); err != nil {
		return gate.Report{}, notJudged{err}
	}
	if t.tested != j.event.head {
		seen.Report.Head, seen.Report.Merge = j.event.head, t.tested
	}
	if j.lacksSecrets() {
		excuse(seen.Report.Checks, standing.GitHub)
	}

	// The checks may have run for long: a waiver or another run's round can have come since.
	now := before
	if ctx.Err() == nil {
		now = j.catchUp(ctx, talk, desk)
	}
	seen.Report.Notes = slices.Concat(seen.Report.Notes, j.notes, now.notes)
	report, history := round.Conclude(seen, now.ledger.history, now.waivers)
	if err := round.Save(folder, report, history, key); err != nil {
		j.console.warn(err.Error())
	}
	j.publish(ctx, judgement{
		report: report, history: history, annotations: repo.placeOnHead(ctx, report, annotationsOf(report)),
		pull: t.pull, posted: now, out: space.relative(folder.Path),
	})
	return report, nil
}

func (j *job) request(ctx context.Context, space *workspace, repo checkout, t target) round.Request {
	checkedOut, _ := repo.repo.Resolve(ctx, "HEAD") // An empty checkout matches no commit.
	request := round.Request{
		Dir: space.dir, Contract: j.inputs.contract, Base: t.base, Head: t.tested, InPlace: checkedOut == t.tested,
		Progress: j.console.log,
	}
	if space.handover != nil {
		request.MissingHint = containerHint
	}
	if !request.InPlace {
		j.note("The workspace holds another commit than %.7s, so the commands ran in a scratch tree, without what earlier steps built.", t.tested)
	}
	if len(t.held) == 1 {
		request.Title = t.held[0].Title
	}
	return request
}

// observe is the only part of a job in which the change's code runs.
func (j *job) observe(ctx context.Context, space *workspace, repo checkout, request round.Request) (seen round.Observation, err error) {
	var release func() error
	request.Runner, release, err = space.isolate(ctx, repo, request.OutDir, shell.Runner{Masker: j.console.masker, Live: j.console.log})
	if err != nil {
		return seen, err
	}
	resume := j.console.pauseCommands()
	seen, err = round.Observe(ctx, request)
	resume()
	if err := release(); err != nil {
		j.console.warn(fmt.Sprintf("The checkout's token could not be put back for later steps: %v", err))
	}
	return seen, err
}
