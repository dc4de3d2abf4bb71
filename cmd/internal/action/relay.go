package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/github"
	"github.com/gauntlet-gate/gauntlet/gate"
)

const (
	relayPreface = "> Relayed from the pull request's own job, whose code could have altered it. " +
		"This comment is for display; that job's result is the check.\n\n"
	// maxRelayedChecks is well above the number of checks that there are.
	maxRelayedChecks = 32
)

// relay posts the ledger for a run that had no right to, from the report that
// it uploaded. The change's code could have written that report, so it gets no
// check run and reaches only the pull request whose head the run tested.
func (j *job) relay(ctx context.Context) error {
	run := j.event.run
	if !slices.Contains(pullEvents, run.Event) {
		j.console.say("The run was not a pull request's, so there is no ledger to post.")
		return nil
	}
	report, err := j.readRelayed()
	if err != nil {
		return err
	}
	// For a fork, neither the event nor the commit names the pull request.
	pulls, err := j.client.OpenPulls(ctx, run.Head.Repository, run.Head.Name)
	if err != nil {
		return unavailable(err, "find the run's pull request", "pull-requests: write")
	}
	at := slices.IndexFunc(pulls, func(pull github.Pull) bool { return pull.Head.SHA == run.Head.SHA })
	if at < 0 {
		j.console.notice("No open pull request has the run's commit as its head any more, so its ledger is left alone.")
		return nil
	}
	return j.relayTo(ctx, pulls[at], report)
}

func (j *job) readRelayed() (gate.Report, error) {
	name := j.inputs.reportPath
	if name == "" {
		return gate.Report{}, errors.New("on workflow_run, download the run's report.json and name it in the input `report-path`")
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(j.env.workspace, name)
	}
	data, err := readBounded(name)
	if err != nil {
		return gate.Report{}, fmt.Errorf("cannot read the report; check the input `report-path`: %w", err)
	}
	return parseRelayed(data, j.event.run.Head.SHA)
}

func parseRelayed(data []byte, head string) (report gate.Report, err error) {
	if err := json.Unmarshal(data, &report); err != nil {
		return report, fmt.Errorf("the uploaded file is not a Gauntlet report: %w", err)
	}
	verdicts := []gate.Verdict{gate.VerdictPass, gate.VerdictConditional, gate.VerdictFail, gate.VerdictNotJudged}
	switch {
	case report.Schema != gate.ReportSchema:
		return report, fmt.Errorf("the uploaded report has schema %d, not %d; use one release of Gauntlet in both workflows", report.Schema, gate.ReportSchema)
	case report.Head != head || report.Uncommitted:
		return report, fmt.Errorf("the uploaded report is not for %.12s, which the run tested; download it with this run's id", head)
	case report.Partial || !slices.Contains(verdicts, report.Verdict) || len(report.Checks) > maxRelayedChecks:
		return report, errors.New("the uploaded report is not that of a whole round; upload the report.json that the action wrote")
	}
	return report, nil
}

func (j *job) relayTo(ctx context.Context, pull github.Pull, report gate.Report) error {
	// Whether the author may waive was the judging job's to decide; here the waivers are only matched.
	now := j.catchUp(ctx, newConversation(target{pull: &pull, held: []github.Pull{pull}}), newWaiverDesk(j.client, true))
	if now.ledgerErr != nil {
		return unavailable(now.ledgerErr, "read the ledger", "pull-requests: write")
	}
	posted := now.ledger
	if posted.hasNewer(j.event.run.Started, report.Head) || (posted.stamp.head == report.Head && !posted.stamp.relayed) {
		j.console.notice("The ledger holds this round already.")
		return nil
	}
	for _, finding := range report.Findings() {
		if finding.Waiver != nil && (finding.Waiver.Finding != finding.ID || !slices.Contains(now.waivers, *finding.Waiver)) {
			return errors.New("the uploaded report claims a waiver that the pull request's comments do not give; re-run the pull request's run")
		}
	}
	if posted.damage != "" {
		report.Notes = append(report.Notes, posted.damage)
	}
	history, report := posted.history.Record(report)
	body, err := ledgerBody(stamp{check: j.inputs.checkName, head: report.Head, started: j.event.run.Started, relayed: true}, relayPreface, report, history)
	if err == nil {
		err = j.postLedger(ctx, pull.Number, posted, body)
	}
	if err != nil {
		return unavailable(err, "post the ledger", "pull-requests: write")
	}
	j.console.say(fmt.Sprintf("Posted round %d to pull request %d.", report.Round, pull.Number))
	return nil
}
