package trials

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gauntlet-gate/gauntlet/checks/internal/phrase"
	"github.com/gauntlet-gate/gauntlet/gate"
)

// covers reports whether a blocker demands all that another does. Where there is
// a plan, it is the plan that binds, and the sentence may be reworded.
func (b blocker) covers(other blocker) bool {
	if other.planned() {
		return compareRisks(b.risk, other.risk) >= 0 && b.plan.Covers(other.plan)
	}
	return compareRisks(b.risk, other.risk) >= 0 && b.text == other.text
}

// covers looks in every trial, so that files may be renamed, split and merged.
func (r revision) covers(wanted blocker) bool {
	return slices.ContainsFunc(r.trials, func(t Trial) bool {
		return slices.ContainsFunc(t.blockers, func(b blocker) bool { return b.covers(wanted) })
	})
}

func (r revision) keepsSentence(sentence blocker) bool {
	return slices.ContainsFunc(r.trials, func(t Trial) bool {
		return slices.ContainsFunc(t.blockers, func(b blocker) bool { return !b.planned() && b.covers(sentence) })
	})
}

func (r revision) faults(counts func(name string) bool) error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(r.broken)) {
		if counts(name) {
			faults = append(faults, r.broken[name])
		}
	}
	return errors.Join(faults...)
}

// reconcile holds the change to the trials at the tip of the base branch and to
// its own. Only what differs from the merge base is the change's doing.
func reconcile(standing, before, after revision, sources Sources) Set {
	var set Set
	for _, trial := range after.trials {
		trial.blockers = slices.DeleteFunc(slices.Clone(trial.blockers), func(b blocker) bool {
			return before.covers(b) && !standing.covers(b) // The base branch has dropped it since.
		})
		set.add(trial)
	}
	for _, trial := range standing.trials {
		replaced := trial
		replaced.blockers = slices.DeleteFunc(slices.Clone(trial.blockers), func(b blocker) bool {
			return b.planned() || !after.covers(b) || after.keepsSentence(b)
		})
		set.replaced = append(set.replaced, replaced)
		all := len(trial.blockers)
		trial.blockers = slices.DeleteFunc(slices.Clone(trial.blockers), after.covers)
		newer := slices.DeleteFunc(slices.Clone(trial.blockers), before.covers)
		if lost := len(trial.blockers) - len(newer); lost > 0 {
			message := fmt.Sprintf("The change drops or loosens %d of the %s of the trial %s", lost, phrase.Count(all, "blocker"), trial.ID)
			if set.weaken(sources, trial.File, message, before, after) {
				trial.blockers = newer
			}
		}
		set.add(trial)
	}
	for _, trial := range after.trials {
		set.noteOwnPlans(sources, trial, before, after)
	}
	for _, name := range slices.Sorted(maps.Keys(standing.broken)) {
		if before.versions[name] != "" && after.versions[name] == "" {
			set.weaken(sources, name, "The change drops a trial file that could not be read", before, after)
		}
	}
	unchanged := func(name string) bool { return before.versions[name] == after.versions[name] }
	set.Err = errors.Join(
		after.faults(func(name string) bool { return !unchanged(name) }),
		standing.faults(unchanged),
		after.faults(func(name string) bool {
			return unchanged(name) && standing.broken[name] == nil && after.versions[name] == standing.versions[name]
		}),
	)
	return set
}

// noteOwnPlans adds a finding if a trial of the change has steps for what the
// base has only as a sentence. Nothing shows that they test that sentence.
func (s *Set) noteOwnPlans(sources Sources, trial Trial, before, after revision) {
	own := slices.DeleteFunc(slices.Clone(trial.blockers), func(b blocker) bool {
		return !slices.ContainsFunc(s.replaced, func(t Trial) bool { return slices.ContainsFunc(t.blockers, b.covers) })
	})
	if len(own) == 0 {
		return
	}
	finding := sources.Weakened.Finding(fmt.Sprintf("The change writes its own test for %s of the trial %s, where the base has only a sentence", phrase.Count(len(own), "blocker"), trial.ID))
	finding.Subject = "steps for a sentence"
	finding.Remedy = "Have a maintainer check that the steps test the sentence, and accept this finding. With agents.holdout set, an agent plans the sentence too, and no waiver is needed."
	s.OwnPlans = append(s.OwnPlans, atEdit(finding, trial.File, before, after))
}

// atEdit has the versions' ids stand in for their text, so that a waiver covers
// only this very edit.
func atEdit(finding gate.Finding, file string, before, after revision) gate.Finding {
	finding.Path, finding.Before, finding.After = file, withheldVersion(before.versions[file]), withheldVersion(after.versions[file])
	return finding
}

// weaken adds a finding, and reports whether it has been waived.
func (s *Set) weaken(sources Sources, file, message string, before, after revision) (waived bool) {
	finding := gate.Identify([]gate.Finding{atEdit(sources.Weakened.Finding(message), file, before, after)})[0]
	s.Weakenings = append(s.Weakenings, finding)
	return slices.ContainsFunc(sources.Waivers, func(w gate.Waiver) bool { return w.Finding == finding.ID })
}

func withheldVersion(id string) string {
	if id == "" {
		return ""
	}
	return fmt.Sprintf("(withheld; git blob %.12s)", id)
}
