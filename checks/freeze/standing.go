package freeze

import (
	"fmt"
	"slices"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// standingBlocks are the commands of a root contract that every change must pass.
func standingBlocks(root contract.Contract) []contract.Block {
	if len(root.Done) > 0 {
		return root.Done
	}
	return root.Proofs
}

func allBlocks(c contract.Contract) []contract.Block {
	return slices.Concat(c.Done, c.Proofs)
}

// planCommands orders the standing commands, the jobs' setup and the jobs'
// commands.
func (r *resolver) planCommands() *plan {
	run := &plan{planned: map[string]bool{}}
	run.noteSetup(allBlocks(r.standing.Contract))
	run.addStanding(r.applying(standingBlocks(r.standing.Contract), run), r.retiredSteps(r.revisions))
	addedToPackages := r.planPackages(run)
	run.blocks = append(run.blocks, r.lateSetup...)
	run.addNew(addedToPackages)
	for _, job := range r.jobs {
		run.addNew(r.unlimited(allBlocks(job.Contract), run))
	}
	// The root's own proofs are inherited unless a job gives others.
	if len(r.standing.Done) > 0 && !slices.ContainsFunc(r.jobs, func(job version) bool { return job.Path == r.Path || len(job.Proofs) > 0 }) {
		run.addNew(r.applying(r.standing.Proofs, run))
	}
	return run
}

// retiredSteps reports each standing command that the change takes out of a
// contract, and returns the keys of those whose removal is waived.
func (r *resolver) retiredSteps(file revisions) map[string]bool {
	if !file.standing.usable() || !file.edited() || !file.head.usable() {
		return nil
	}
	r.reportLimits(file)
	standing, inFile := stepsOf(standingBlocks(file.standing.Contract)), stepsOf(allBlocks(file.head.Contract))
	dropped := without(standing, stepsOf(standingBlocks(file.head.Contract)))
	if file.base.usable() {
		// What the base branch has added since, the change cannot have dropped.
		dropped = without(dropped, without(standing, stepsOf(standingBlocks(file.base.Contract))))
	}
	gone := without(dropped, inFile)
	retired := map[string]bool{}
	for i, replacement := range replacementsOf(gone, without(inFile, stepsOf(allBlocks(file.base.Contract)))) {
		retired[gone[i].key] = r.report(commandFinding("standing", gone[i], replacement))
	}
	for _, demoted := range without(dropped, gone) {
		finding := weakened.Finding(fmt.Sprintf("The standing command `%s` is left out of the Definition of Done, so later changes could drop it.", demoted.Text))
		finding.Path, finding.Subject, finding.Before = file.head.Path, demoted.Text, demoted.String()
		finding.Line = inFile[slices.IndexFunc(inFile, func(s step) bool { return s.key == demoted.key })].Line
		finding.Remedy = "List it under Definition of Done, or have a maintainer accept this finding."
		retired[demoted.key] = r.report(finding)
	}
	return retired
}

// commandFinding describes a standing or frozen command that is gone.
func commandFinding(kind string, old step, replacement *step) gate.Finding {
	finding := weakened.Finding(fmt.Sprintf("The %s command `%s` is dropped.", kind, old.Text))
	finding.Path, finding.Subject, finding.Before = old.path, old.Text, old.String()
	if replacement == nil {
		return finding
	}
	finding.Path, finding.Line, finding.After = replacement.path, replacement.Line, replacement.String()
	if canonical(old.Text) == canonical(replacement.Text) {
		finding.Message = fmt.Sprintf("The statements that set up the shell for the %s command `%s` have changed, so it may no longer prove the same.", kind, old.Text)
		finding.Remedy = "Put new `cd` and `export` lines in a code block of their own with the commands that need them, or have a maintainer accept this finding."
	} else {
		finding.Message = fmt.Sprintf("The %s command `%s` is replaced by `%s`.", kind, old.Text, replacement.Text)
		finding.Remedy = "Keep the old command beside the new one, or have a maintainer accept this finding."
	}
	return finding
}
