// Package freeze works out the bar that a change is held to, from the standing
// contract and the change's job contracts, and reports where the change lowers
// it.
package freeze

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Input is what Resolve reads. Paths are relative to the repository's root.
type Input struct {
	Change *git.Change
	// Dir is the project's folder, under which job contracts are looked for.
	// It is "" for the whole repository.
	Dir string
	// Path is the root contract; by default, contract.FileName in Dir.
	Path string
	// Rules lists every known rule.
	Rules   []gate.Rule
	Waivers []gate.Waiver
	// Frozen is what the last round stored. With none, each job contract is
	// frozen as it was first committed.
	Frozen []contract.Frozen
}

type resolver struct {
	Input
	// revisions are the root contract's.
	revisions
	// contracts names the other contracts that `include` could mean, and
	// packages holds those that it does.
	contracts []string
	packages  []revisions
	// root is the contract that the job contracts build on.
	root version
	jobs []version
	// adopting says that there is no usable standing contract.
	adopting bool

	settings contract.Settings
	// lateSetup is the setup that jobs add, which runs after the standing commands.
	lateSetup []contract.Block
	result    gate.Result
}

// Resolve returns the bar for a change, and the result of the contract check.
// An error means that the change cannot be judged at all: there is no
// contract, no command, or a contract that cannot be read.
func Resolve(ctx context.Context, in Input) (contract.Effective, gate.Result, error) {
	in.Path = path.Clean(cmp.Or(in.Path, path.Join(in.Dir, contract.FileName)))
	r := &resolver{Input: in, result: gate.Result{ID: gate.CheckContract, Status: gate.StatusPass}}
	effective, err := r.resolve(ctx)
	if err != nil {
		return contract.Effective{}, gate.Result{}, err
	}
	return effective, r.result, nil
}

func (r *resolver) resolve(ctx context.Context) (contract.Effective, error) {
	if err := r.readRoot(ctx); err != nil {
		return contract.Effective{}, err
	}
	if err := r.readFolders(); err != nil {
		return contract.Effective{}, err
	}
	if err := r.readPackages(); err != nil {
		return contract.Effective{}, err
	}
	if r.adopting && len(r.jobs) == 0 {
		return contract.Effective{}, fmt.Errorf("there is no contract at %s; run `gauntlet init` to write one", r.Path)
	}
	effective := r.describe()
	run := r.planCommands()
	if !r.adopting {
		if err := r.holdToFrozen(ctx, &effective, run); err != nil {
			return contract.Effective{}, err
		}
	}
	effective.Blocks = run.blocks
	if !hasProof(run.blocks) && !hasProof(run.skipped) {
		return contract.Effective{}, fmt.Errorf("%s: there is no proof command; put at least one in a code block under a "+
			"\"Proof commands\" heading, or let `gauntlet init` write a contract", cmp.Or(r.root.Path, r.Path))
	}
	r.limit(&effective, run)
	return effective, nil
}

func errStandingBroken(fault error) error {
	return fmt.Errorf("the contract on the base branch is broken; mend it in a change that a maintainer accepts: %w", fault)
}

func (r *resolver) readRoot(ctx context.Context) error {
	var errs [3]error
	r.standing, errs[0] = readVersion(r.Change.Standing, r.Path, contract.Blank(), r.Rules)
	r.base, errs[1] = readVersion(r.Change.Before, r.Path, contract.Blank(), r.Rules)
	r.head, errs[2] = readVersion(r.Change.After, r.Path, contract.Blank(), r.Rules)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	if err := r.listContracts(ctx); err != nil {
		return err
	}
	r.standing, r.base, r.head = r.rooted(r.standing), r.rooted(r.base), r.rooted(r.head)
	r.root, r.settings, r.adopting = r.standing, r.standing.Settings, !r.standing.usable()
	edited := r.edited()
	switch {
	case r.standing.fault != nil && (!edited || r.head.id == ""):
		return errStandingBroken(r.standing.fault)
	case r.adopting && r.head.fault != nil:
		return r.head.fault
	case r.adopting && r.head.id != "":
		r.adopt(r.head)
	case !edited || r.adopting:
	case r.head.usable():
		r.jobs = append(r.jobs, r.head)
		r.reconcile(r.head)
	default:
		r.reportLost(r.Path, r.head)
	}
	return nil
}

// adopt takes a change's contract as it is, but for the settings that only a
// standing contract can give.
func (r *resolver) adopt(first version) {
	r.root, r.jobs = first, append(r.jobs, first)
	r.settings = contract.Reconcile(r.settings, first.Settings, r.Rules, func(w contract.Weakening) bool {
		if w.StandingOnly {
			r.note("%s takes effect once this change is merged.", w.Key)
		}
		return true
	})
	if r.standing.fault == nil {
		r.note("First adoption: the base branch has no contract, so the change's own is used and nothing is frozen.")
		return
	}
	r.reportMended(r.standing, first)
}

func (r *resolver) reportMended(broken, mended version) {
	finding := weakened.Finding("The contract on the base branch cannot be read, so nothing shows that this version is as strict.")
	finding.Path, finding.Subject, finding.Before, finding.After = mended.Path, "mended contract", broken.id, mended.id
	finding.Detail, finding.Remedy = broken.fault.Error(), "Have a maintainer read the mended contract and accept this finding."
	r.report(finding)
}

// reportLost reports a deleted or broken contract, and says whether that is waived.
func (r *resolver) reportLost(name string, head version) bool {
	finding := weakened.Finding("The change deletes the contract. The standing version was used.")
	finding.Path, finding.Subject = name, "deleted contract"
	if fault, broken := errors.AsType[*contract.Error](head.fault); broken {
		finding.Message = "The change breaks the contract: " + fault.Message + ". The standing version was used."
		finding.Subject, finding.After, finding.Line = "broken contract", head.id, fault.Line
		finding.Remedy = "Mend the file; `gauntlet contract` shows how it is read."
	}
	return r.report(finding)
}

func (r *resolver) readFolders() error {
	for _, name := range r.folderContracts() {
		over := r.root.Contract
		over.Settings = r.settings
		job, err := readVersion(r.Change.After, name, over, r.Rules)
		if err := cmp.Or(err, job.fault); err != nil {
			return err
		}
		if r.adopting && len(r.jobs) == 0 {
			r.adopt(job)
			continue
		}
		r.jobs = append(r.jobs, job)
		r.reconcile(job)
	}
	return nil
}

// describe fills in everything but the commands and what is frozen.
func (r *resolver) describe() contract.Effective {
	effective := contract.Effective{Settings: r.settings, Standing: r.standing.Settings, Claims: len(r.jobs) > 0}
	sources := r.claimants()
	var goals, paths []string
	for _, source := range sources {
		if source.Goal != "" && !slices.Contains(goals, source.Goal) {
			goals = append(goals, source.Goal)
		}
		effective.Criteria = append(effective.Criteria, source.Criteria...)
		effective.Bar = cmp.Or(effective.Bar, source.Bar)
		effective.MaxRounds = min(cmp.Or(effective.MaxRounds, source.MaxRounds), source.MaxRounds)
	}
	effective.Goal = strings.Join(goals, "\n")

	digest := sha256.New()
	fmt.Fprintf(digest, "%q %s\n", r.Path, r.standing.id)
	for _, job := range r.jobs {
		fmt.Fprintf(digest, "%q %s\n", job.Path, job.id)
		paths = append(paths, job.Path)
		r.result.Notes = append(r.result.Notes, job.Notes...)
	}
	for _, file := range r.packages {
		fmt.Fprintf(digest, "%q %s %s\n", cmp.Or(file.standing.Path, file.head.Path), file.standing.id, file.head.id)
	}
	effective.Digest = fmt.Sprintf("sha256:%x", digest.Sum(nil))

	r.result.Summary = "job contract " + strings.Join(paths, ", ")
	if len(r.jobs) == 0 {
		r.result.Summary = "standing contract; the change has no job contract"
		r.result.Notes = append(r.result.Notes, r.standing.Notes...)
	}
	return effective
}

// claimants are the contracts that give the goal and the criteria. Beside a
// job in a folder, a root whose own are unchanged still tells of an older job.
func (r *resolver) claimants() []version {
	switch {
	case len(r.jobs) == 0:
		return []version{r.standing}
	case len(r.jobs) > 1 && r.jobs[0].Path == r.Path && r.head.Goal == r.base.Goal && slices.Equal(r.head.CriteriaTexts(), r.base.CriteriaTexts()):
		return r.jobs[1:]
	default:
		return r.jobs
	}
}

// report adds a finding and says whether it is waived.
func (r *resolver) report(finding gate.Finding) bool {
	finding, waived := r.identify(finding)
	if !slices.ContainsFunc(r.result.Findings, func(f gate.Finding) bool { return f.ID == finding.ID }) {
		r.result.Findings = append(r.result.Findings, finding)
	}
	return waived
}

func (r *resolver) identify(finding gate.Finding) (_ gate.Finding, waived bool) {
	finding = gate.Identify([]gate.Finding{finding})[0]
	return finding, slices.ContainsFunc(r.Waivers, func(w gate.Waiver) bool { return w.Finding == finding.ID })
}

func (r *resolver) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.result.Notes, note) {
		r.result.Notes = append(r.result.Notes, note)
	}
}
