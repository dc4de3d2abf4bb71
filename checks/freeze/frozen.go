package freeze

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

func freezeJob(job version) contract.Frozen {
	frozen := contract.Frozen{Path: job.Path, Criteria: job.CriteriaTexts()}
	for _, s := range stepsOf(allBlocks(job.Contract)) {
		frozen.Commands = append(frozen.Commands, contract.FrozenCommand{Text: s.Text, Context: s.context})
	}
	return frozen
}

func frozenSteps(frozen contract.Frozen) []step {
	steps := make([]step, len(frozen.Commands))
	for i, command := range frozen.Commands {
		steps[i] = newStep(frozen.Path, contract.Command{Text: command.Text}, command.Context)
		steps[i].key += command.Digest // No contract can spell out a masked command.
	}
	return steps
}

// holdToFrozen reports what the job contracts promised and no longer hold, and
// keeps it in force. A promise may move from one job contract to another.
func (r *resolver) holdToFrozen(ctx context.Context, effective *contract.Effective, run *plan) error {
	promises, err := r.promises(ctx)
	if err != nil {
		return err
	}
	var promised, current []step
	var criteria []contract.Criterion
	for _, job := range r.jobs {
		current, criteria = append(current, stepsOf(allBlocks(job.Contract))...), append(criteria, job.Criteria...)
	}
	// Standing commands have findings of their own, and an untouched root
	// contract still holds what it held.
	standing := stepsOf(standingBlocks(r.standing.Contract))
	kept := slices.Concat(current, standing)
	if r.head.id == r.base.id || !r.head.usable() {
		kept, criteria = append(kept, stepsOf(allBlocks(r.base.Contract))...), append(criteria, r.base.Criteria...)
	}
	for i := range promises {
		unseal(&promises[i], kept)
		promised = append(promised, frozenSteps(promises[i])...)
	}
	added := without(current, slices.Concat(promised, standing))
	for i := range promises {
		added = r.holdCommands(&promises[i], kept, added, run)
		if held := r.holdCriteria(openCriteria(promises[i], criteria)); len(held) > 0 {
			if !effective.Claims {
				effective.Goal, effective.Criteria, effective.Claims = "", nil, true
			}
			effective.Criteria = append(effective.Criteria, held...)
		}
	}
	effective.Frozen = promises
	return nil
}

// promises lists what is frozen, less the jobs that have been merged, and
// freezes the job contracts that are new.
func (r *resolver) promises(ctx context.Context) ([]contract.Frozen, error) {
	var promises []contract.Frozen
	for _, frozen := range r.Frozen {
		base, err := locate(r.Change.Before, frozen.Path)
		if err != nil {
			return nil, err
		}
		isJob := slices.ContainsFunc(r.jobs, func(job version) bool { return job.Path == frozen.Path })
		if merged := base.ID != "" && base.ID != frozen.Base && (base.ID == frozen.Latest || !isJob); !merged {
			frozen.Commands = slices.Clone(frozen.Commands)
			promises = append(promises, frozen)
		}
	}
	if len(r.Frozen) == 0 {
		var err error
		if promises, err = r.firstCommitted(ctx); err != nil {
			return nil, err
		}
	}
	for _, job := range r.jobs {
		at := slices.IndexFunc(promises, func(f contract.Frozen) bool { return f.Path == job.Path })
		if at < 0 {
			at, promises = len(promises), append(promises, freezeJob(job))
		}
		promises[at].Latest = job.id
	}
	for i := range promises {
		base, err := locate(r.Change.Before, promises[i].Path)
		if err != nil {
			return nil, err
		}
		promises[i].Base = base.ID
	}
	return promises, nil
}

// holdCommands returns the added steps that replace none of this contract's.
func (r *resolver) holdCommands(frozen *contract.Frozen, kept, added []step, run *plan) []step {
	steps := frozenSteps(*frozen)
	dropped := without(steps, kept)
	var used []step
	for i, replacement := range replacementsOf(dropped, added) {
		command := &frozen.Commands[slices.IndexFunc(steps, func(s step) bool { return s.key == dropped[i].key })]
		if replacement != nil {
			used = append(used, *replacement)
		}
		finding := commandFinding("frozen", dropped[i], replacement)
		finding.Before += digestNote(command.Digest)
		switch {
		case replacement != nil && command.CouldNotStart:
			r.note("`%s` could not start, and is corrected to `%s`.", command.Text, replacement.Text)
			*command = contract.FrozenCommand{Text: replacement.Text, Context: replacement.context}
		case !r.report(finding) && command.Digest == "":
			run.addNew([]contract.Block{dropped[i].block()})
		}
	}
	return without(added, used)
}

// holdCriteria returns the frozen criteria that are gone but still hold.
func (r *resolver) holdCriteria(frozen contract.Frozen, current []contract.Criterion) []contract.Criterion {
	dropped, added := compareCriteria(frozen.Criteria, current)
	texts := make([]string, len(added))
	for i, criterion := range added {
		texts[i] = criterion.Text
	}
	var held []contract.Criterion
	for i, at := range pairUp(dropped, texts) {
		finding := weakened.Finding(fmt.Sprintf("The frozen criterion %q is dropped.", dropped[i]))
		finding.Path, finding.Subject, finding.Before = frozen.Path, "criterion", dropped[i]
		if at >= 0 {
			finding.Message = fmt.Sprintf("The frozen criterion %q now reads %q.", dropped[i], added[at].Text)
			finding.Path, finding.Line, finding.After = added[at].Path, added[at].Line, added[at].Text
		}
		if !r.report(finding) {
			held = append(held, contract.Criterion{Text: dropped[i], Path: frozen.Path})
		}
	}
	return held
}

var (
	ordinal = regexp.MustCompile(`^\pL{1,3}-?\d+[.:)] `)
	// evidenceNote matches what is written after a criterion on ticking it.
	evidenceNote = regexp.MustCompile(`^(?:[\s.]*[-—–(:.✅✓✔]+\s*(?:(?:done|verified|evidence|proof|proved|proven|passed|covered by|tested|see)\b.*)?)$`)
	reservation  = regexp.MustCompile(`\b(?:except|unless|only|not|but|partly|partially|mostly|later|skipped|deferred)\b`)
	noteStart    = regexp.MustCompile(`[\s.]*[-—–(:.✅✓✔]`)
)

func criterionKey(text string) string {
	text = strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(text, "`", ""))), " ")
	return strings.TrimRight(ordinal.ReplaceAllString(text, ""), ".;, ")
}

// readingsOf gives a criterion's key, and its key without a note of evidence.
func readingsOf(text string) []string {
	key := criterionKey(text)
	readings := []string{key}
	for _, at := range noteStart.FindAllStringIndex(key, 50) {
		if note := key[at[0]:]; evidenceNote.MatchString(note) && !reservation.MatchString(note) {
			readings = append(readings, key[:at[0]])
		}
	}
	return readings
}

func compareCriteria(frozen []string, current []contract.Criterion) (dropped []string, added []contract.Criterion) {
	promised, present := map[string]bool{}, map[string]bool{}
	for _, text := range frozen {
		promised[criterionKey(text)] = true
	}
	for _, criterion := range current {
		readings := readingsOf(criterion.Text)
		for _, key := range readings {
			present[key] = true
		}
		if !slices.ContainsFunc(readings, func(key string) bool { return promised[key] }) {
			added = append(added, criterion)
		}
	}
	return slices.DeleteFunc(slices.Clone(frozen), func(text string) bool { return present[criterionKey(text)] }), added
}
