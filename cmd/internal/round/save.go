package round

import (
	"errors"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// Prepare clears what an earlier run said, so that a run that dies leaves no
// verdict that could be taken for its own. The ledger stays.
func Prepare(folder *output.Folder) error {
	return errors.Join(folder.Remove(output.ReportFile), folder.ResetEvidence())
}

// Save writes a report's files. A partial run leaves the ledger's alone.
func Save(folder *output.Folder, report gate.Report, history ledger.Ledger) error {
	encoded, err := render.JSON(report)
	if err != nil {
		return err
	}
	if err := folder.Write(output.ReportFile, encoded); err != nil || report.Partial {
		return err
	}
	return folder.Write(output.LedgerFile, []byte(render.Ledger(report, history, render.Unlimited)))
}
