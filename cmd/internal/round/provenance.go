package round

import (
	"context"
	"runtime"
	"strconv"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
)

// maxLeftovers bounds the paths that `verify` later passes to git.
const maxLeftovers = 500

// provenance is taken after the commands have run. What cannot be read is left
// out, which can only make the packet look stale.
func (p project) provenance(ctx context.Context, contractDigest string) *gate.Provenance {
	standing, _ := p.change.Standing.Stat(p.contract)
	head, _ := p.change.After.Stat(p.contract)
	origin := &gate.Provenance{
		Contract: p.contract, ContractDigest: contractDigest, BaseTip: p.change.BaseTip,
		StandingBlob: standing.ID, HeadBlob: head.ID, Environment: runtime.GOOS + "/" + runtime.GOARCH,
	}
	if !p.change.WorkingTree {
		return origin
	}
	untracked, _ := p.change.Repo.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	for name := range strings.SplitSeq(untracked, "\x00") {
		if _, err := p.change.After.Stat(name); err != nil && len(origin.Leftovers) < maxLeftovers {
			origin.Leftovers = append(origin.Leftovers, name)
		}
	}
	return origin
}

func (p project) diffSummary(ctx context.Context) ([]gate.FileChange, error) {
	out, err := p.change.Repo.Run(ctx, "diff-tree", "-r", "-z", "--numstat", "--no-renames", p.change.Before.ID(), p.change.After.ID())
	var files []gate.FileChange
	for record := range strings.SplitSeq(out, "\x00") {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 {
			// A binary file has "-" for both counts.
			added, _ := strconv.Atoi(fields[0])
			removed, _ := strconv.Atoi(fields[1])
			files = append(files, gate.FileChange{Path: fields[2], Added: added, Removed: removed})
		}
	}
	return files, err
}
