package freeze

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

const setupKey = "setup"

// reconcile tightens the settings by a job's, and reports what it loosens.
func (r *resolver) reconcile(job version) {
	standingSetup := r.settings.Setup
	added := slices.DeleteFunc(slices.Clone(job.Settings.Setup), func(command string) bool { return slices.Contains(standingSetup, command) })
	isOwnDoing := r.ownWeakenings(job)
	setupReplaced := false
	r.settings = contract.Reconcile(r.settings, job.Settings, r.Rules, func(w contract.Weakening) bool {
		switch {
		case !isOwnDoing(w):
			return false
		case w.Key == includeKey && r.stillIncluded(w.Before, job.Settings.Include):
			return true
		case w.StandingOnly && job.Path != r.Path:
			r.note("%s: %s has no effect here; only the standing contract can set it.", job.Path, w.Key)
			return false
		case w.Key == setupKey:
			// Accepting it lets the new setup run first, so the waiver must cover that too.
			w.After = strings.Join(added, "\n")
		}
		waived := r.reportSetting(job, w)
		setupReplaced = setupReplaced || (waived && w.Key == setupKey)
		return waived
	})
	switch {
	case len(added) == 0:
	case r.adopting || setupReplaced || r.mayRunFirst(job, added):
		// The job's order holds, after any standing step that it may not drop.
		kept := slices.DeleteFunc(slices.Clone(r.settings.Setup), func(command string) bool { return slices.Contains(job.Settings.Setup, command) })
		r.settings.Setup = slices.Concat(kept, job.Settings.Setup)
	default:
		r.postpone(job, added)
	}
}

// ownWeakenings tells what the change loosened from what the base branch has
// tightened since the change left it.
func (r *resolver) ownWeakenings(job version) func(contract.Weakening) bool {
	if job.Path != r.Path || r.base.id == r.standing.id || !r.base.usable() {
		return func(contract.Weakening) bool { return true }
	}
	// What the job's file has in common with the merge base is not its doing.
	var inherited []contract.Weakening
	contract.Reconcile(r.standing.Settings, r.base.Settings, r.Rules, func(w contract.Weakening) bool {
		inherited = append(inherited, w)
		return false
	})
	return func(w contract.Weakening) bool { return !slices.Contains(inherited, w) }
}

func (r *resolver) reportSetting(job version, w contract.Weakening) bool {
	var message string
	switch {
	case w.Before == "[]":
		message = fmt.Sprintf("The setting %s becomes `%s`, which loosens it.", w.Key, w.After)
	case w.After == "" || w.After == "{}":
		message = fmt.Sprintf("The setting %s loses `%s`.", w.Key, w.Before)
	case w.Before == "":
		message = fmt.Sprintf("The setting %s gains `%s`, which loosens it.", w.Key, w.After)
	default:
		message = fmt.Sprintf("The setting %s changes from `%s` to `%s`, which is not known to be as strict.", w.Key, w.Before, w.After)
	}
	finding := weakened.Finding(message)
	finding.Path, finding.Line = job.Path, job.SettingLine(w.Key)
	finding.Subject, finding.Before, finding.After = w.Key, w.Before, w.After
	return r.report(finding)
}

// mayRunFirst reports whether a maintainer has let a job's setup run before
// the standing commands, whose outcome it could then decide.
func (r *resolver) mayRunFirst(job version, added []string) bool {
	if len(standingBlocks(r.standing.Contract)) == 0 {
		return true
	}
	commands := strings.Join(added, "\n")
	finding := weakened.Finding("The setup that this change adds runs before the standing commands.")
	finding.Path, finding.Line, finding.Subject, finding.After = job.Path, job.SettingLine(setupKey), "setup order", commands
	finding, waived := r.identify(finding)
	if !waived {
		r.note("The setup that %s adds runs after the standing commands. If they need it, a maintainer can let it run first by accepting %s.",
			job.Path, finding.ID)
		return false
	}
	return r.report(finding)
}

func (r *resolver) postpone(job version, added []string) {
	r.settings.Setup = slices.DeleteFunc(slices.Clone(r.settings.Setup), func(command string) bool { return slices.Contains(added, command) })
	for _, text := range added {
		if !slices.ContainsFunc(r.lateSetup, func(b contract.Block) bool { return b.Commands[0].Text == text }) {
			command := contract.Command{Text: text, Line: job.SettingLine(setupKey)}
			r.lateSetup = append(r.lateSetup, contract.Block{Path: job.Path, Setup: true, Commands: []contract.Command{command}})
		}
	}
}
