package round

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Local plays a round whose ledger is the branch's, kept in the folder.
func Local(ctx context.Context, request Request, folder *output.Folder) (gate.Report, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return gate.Report{}, err
	}
	branch := repo.Branch(ctx, request.Head)
	history, damage, err := folder.Ledger(branch)
	if err != nil {
		return gate.Report{}, err
	}
	if err := Prepare(folder); err != nil {
		return gate.Report{}, err
	}

	request.OutDir, request.Ledger = folder.Path, history
	if request.Shard.Valid() && len(history.Frozen) == 0 {
		request.Ledger.Frozen = frozenInProject(ctx, request, branch)
	}
	seen, err := Observe(ctx, request)
	if err != nil {
		return gate.Report{}, fmt.Errorf("%w%s", err, strings.TrimSuffix("\n"+damage, "\n"))
	}
	if err := SaveShard(folder, seen); err != nil {
		return gate.Report{}, err
	}
	if damage != "" {
		seen.Report.Notes = append(seen.Report.Notes, damage)
	}
	report, history := Conclude(seen, history, request.Waivers)
	if !report.Partial {
		if err := folder.SaveLedger(branch, history); err != nil {
			return gate.Report{}, err
		}
	}
	return report, Save(folder, report, history, request.SigningKey)
}

// frozenInProject reads what the project's own ledger has frozen, which a merge
// into that folder will hold its shards to. If it cannot, the merge says so.
func frozenInProject(ctx context.Context, request Request, branch string) []contract.Frozen {
	root, err := Root(ctx, request)
	if err != nil {
		return nil
	}
	return output.PeekLedger(filepath.Join(root, output.DefaultDir), branch).Frozen
}

// OpenFolder opens the output folder named out or, if that is "", the project's
// own. The caller must close it.
func OpenFolder(ctx context.Context, request Request, out string) (*output.Folder, error) {
	progress := request.Progress
	if progress == nil {
		progress = io.Discard
	}
	if out != "" {
		return output.Open(ctx, out, progress)
	}
	root, err := Root(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := refuseTrackedOutput(ctx, root); err != nil {
		return nil, err
	}
	return output.Open(ctx, filepath.Join(root, output.DefaultDir), progress)
}

// refuseTrackedOutput keeps a change from supplying its own ledger, or from
// making the output folder a link to somewhere else.
func refuseTrackedOutput(ctx context.Context, root string) error {
	repo, err := git.Open(ctx, root)
	if err != nil || repo.Root() == "" {
		return err
	}
	out := filepath.Join(root, output.DefaultDir)
	files, err := repo.Run(ctx, "--literal-pathspecs", "ls-files", "-z", "--", filepath.Dir(out))
	for file := range strings.SplitSeq(files, "\x00") {
		full := filepath.Join(repo.Root(), file)
		if full == filepath.Dir(out) || full == out || strings.HasPrefix(full, out+"/") {
			return fmt.Errorf("git tracks %s, where the gate keeps its own results; remove it with `git rm -r --cached`, or name another folder with --out", file)
		}
	}
	return err
}
