package action

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
)

// split makes the request a shard's or a merge's, as the inputs say.
func (j *job) split(request *round.Request, space *workspace, out *output.Folder) (err error) {
	if j.inputs.shard != "" && j.inputs.merge != "" {
		return errors.New("the inputs `shard` and `merge` are both set; give `shard` to the matrix job, and `merge` to the job that needs it")
	}
	if request.Shard, err = checks.ParseShard(j.inputs.shard); err != nil {
		return fmt.Errorf("the input `shard`: %w", err)
	}
	var folders []string
	for line := range strings.Lines(j.inputs.merge) {
		if name := strings.TrimSpace(line); filepath.IsAbs(name) {
			folders = append(folders, name)
		} else if name != "" {
			folders = append(folders, filepath.Join(space.root, name))
		}
	}
	if len(folders) > 0 {
		request.Merge, err = round.FindShards(folders, out)
	}
	return err
}

// isShard reports whether the job leaves the check run and the ledger to a merge.
func (j *job) isShard() bool { return j.inputs.shard != "" && j.inputs.merge == "" }
