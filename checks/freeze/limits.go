package freeze

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// trialsFolder holds what the web checks run besides the contract's own settings.
const trialsFolder = ".gauntlet/trials"

// touches reports whether the change reaches a set of paths, under a file's old
// name or its new one. A change of nothing asks about the whole revision.
func (r *resolver) touches(paths contract.Paths) bool {
	return len(r.Change.Files) == 0 || slices.ContainsFunc(r.Change.Files, func(file git.File) bool {
		return (file.Old.Path != "" && paths.Has(file.Old.Path)) || (file.New.Path != "" && paths.Has(file.New.Path))
	})
}

// rooted makes the paths of a root contract's blocks relative to the repository.
func (r *resolver) rooted(v version) version {
	for _, blocks := range [][]contract.Block{v.Done, v.Proofs} {
		for i := range blocks {
			blocks[i].Paths = blocks[i].Paths.From(r.Dir)
		}
	}
	return v
}

// applying returns the standing blocks that the change's paths call for, and
// notes the others in the plan.
func (r *resolver) applying(blocks []contract.Block, run *plan) []contract.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(block contract.Block) bool {
		skipped := !r.touches(block.Paths)
		if skipped {
			run.skipped = append(run.skipped, block)
		}
		return skipped
	})
}

// unlimited strips the change's own blocks of what only a standing contract
// may say. A standing block that both versions leave out stays out.
func (r *resolver) unlimited(blocks []contract.Block, run *plan) []contract.Block {
	var stripped []contract.Block
	for _, block := range blocks {
		steps := stepsOf([]contract.Block{block})
		if !r.touches(block.Paths) && len(without(steps, stepsOf(run.skipped))) == 0 {
			continue
		}
		isNew := slices.ContainsFunc(steps, func(s step) bool { return !run.planned[s.key] })
		if isNew && block.Path == r.Path && len(block.Paths) > 0 {
			r.note("`paths=` on a new or edited block takes effect once this change is merged.")
		}
		block.Paths = nil
		if !r.adopting {
			// Setup that stands already is still setup.
			block.Independent, block.Setup = false, block.Setup && len(without(steps, stepsOf(run.setup))) == 0
		}
		stripped = append(stripped, block)
	}
	return stripped
}

// reportLimits reports each standing command that the change lets run less
// often, or with less before it. Even when waived, that waits for the merge.
func (r *resolver) reportLimits(file revisions) {
	standing, edited := holders(standingBlocks(file.standing.Contract)), holders(standingBlocks(file.head.Contract))
	inherited := holders(standingBlocks(file.base.Contract))
	// A block with no neighbour and no app has nothing to be parted from.
	alone := len(allBlocks(file.head.Contract)) == 1 && !r.settings.Web.HasTarget() && len(r.settings.Include) == 0
	for _, s := range stepsOf(standingBlocks(file.standing.Contract)) {
		for _, was := range standing[s.key] {
			asStrict := func(is contract.Block) bool { return loosening(was, is, alone) == "" }
			now := edited[s.key]
			// What the base branch has tightened since, the change cannot have loosened.
			stale := file.base.usable() && slices.EqualFunc(now, inherited[s.key], func(a, b contract.Block) bool { return a.Fence() == b.Fence() })
			if len(now) == 0 || stale || slices.ContainsFunc(now, asStrict) {
				continue
			}
			// One finding for each block: its first command speaks for the rest.
			first := stepsOf(now[:1])[0]
			finding := weakened.Finding(fmt.Sprintf("The standing block with `%s` %s.", first.Text, loosening(was, now[0], alone)))
			finding.Path, finding.Line, finding.Subject = now[0].Path, first.Line, "limits of "+first.String()
			finding.Before, finding.After = strings.TrimSpace("```sh "+was.Fence()), strings.TrimSpace("```sh "+now[0].Fence())
			finding.Remedy = "Restore the code fence, or have a maintainer accept this finding. The new fence takes effect once the change is merged."
			r.report(finding)
		}
	}
}

// holders maps each step's key to the blocks that hold it.
func holders(blocks []contract.Block) map[string][]contract.Block {
	held := map[string][]contract.Block{}
	for _, block := range blocks {
		for _, s := range stepsOf([]contract.Block{block}) {
			held[s.key] = append(held[s.key], block)
		}
	}
	return held
}

// loosening says how a block's fence asks for less than it did, or is "".
func loosening(was, is contract.Block, alone bool) string {
	switch {
	case !is.Paths.Covers(was.Paths):
		return fmt.Sprintf("is limited to `%s`, so some changes that ran it no longer would", is.Paths)
	case is.Setup && !was.Setup:
		return "is marked `setup`, so it would no longer count as a proof"
	case is.Independent && !was.Independent && !alone:
		return "is marked `independent`, so a shard could run it apart from the blocks that it prepares or relies on"
	}
	return ""
}

// limit leaves out of the bar what the change's paths do not call for.
func (r *resolver) limit(effective *contract.Effective, run *plan) {
	for _, block := range run.skipped {
		left := slices.DeleteFunc(stepsOf([]contract.Block{block}), func(s step) bool { return run.planned[s.key] })
		if len(left) > 0 && !block.Setup {
			effective.Skipped = append(effective.Skipped, block)
		}
	}
	web := effective.Standing.Web
	effective.WebSkipped = web.HasTarget() && !r.touches(web.When.From(r.Dir)) &&
		!r.touches(contract.Paths{path.Join("/", r.Dir, trialsFolder)}.From("")) &&
		reflect.DeepEqual(web, effective.Settings.Web) && !effective.CallsForHeaders() && !effective.CallsForViewports()
	if !hasProof(effective.Blocks) && (effective.WebSkipped || !effective.Settings.Web.HasTarget()) {
		effective.Settings.Setup, effective.Blocks = nil, nil
	}
}

func hasProof(blocks []contract.Block) bool {
	return slices.ContainsFunc(blocks, func(b contract.Block) bool { return !b.Setup })
}
