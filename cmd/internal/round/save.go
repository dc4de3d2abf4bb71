package round

import (
	"errors"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/packet"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/render"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/ledger"
)

// saved is what the files of the output folder are made from.
type saved struct {
	folder  *output.Folder
	report  gate.Report
	history ledger.Ledger
}

var files = []struct {
	name string
	// ofRound marks a file that tells of the rounds, which a partial run leaves alone.
	ofRound bool
	content func(saved) ([]byte, error)
}{
	{output.ReportFile, false, func(s saved) ([]byte, error) { return render.JSON(s.report) }},
	{"report.html", false, func(s saved) ([]byte, error) { return render.HTML(s.report, s.history, s.folder.FS()) }},
	{"report.sarif", false, func(s saved) ([]byte, error) { return render.SARIF(s.report, checks.Rules()) }},
	{"junit.xml", false, func(s saved) ([]byte, error) { return render.JUnit(s.report) }},
	{output.LedgerFile, true, func(s saved) ([]byte, error) {
		return []byte(render.Ledger(s.report, s.history, render.Unlimited)), nil
	}},
	{"state.md", true, func(s saved) ([]byte, error) { return []byte(render.State(s.report, s.history)), nil }},
	{"benchmarks.yaml", true, func(s saved) ([]byte, error) { return render.Benchmarks(s.report) }},
	{"defects.md", true, func(s saved) ([]byte, error) { return []byte(render.Defects(s.history)), nil }},
}

// Prepare clears what an earlier run said, so that a run that dies leaves no
// verdict or packet that could be taken for its own. The rounds stay.
func Prepare(folder *output.Folder) error {
	names := []string{packet.DocumentFile}
	for _, file := range files {
		names = append(names, file.name)
	}
	if err := folder.RefuseToReplace(names...); err != nil {
		return err
	}
	errs := []error{packet.Remove(folder), folder.Remove(shardFile), folder.ResetEvidence()}
	for _, file := range files {
		if !file.ofRound {
			errs = append(errs, folder.Remove(file.name))
		}
	}
	return errors.Join(errs...)
}

// Save writes a report's files and, for a complete round, the packet.
func Save(folder *output.Folder, report gate.Report, history ledger.Ledger, key packet.Key) error {
	var written []string
	// The change's code has run since Prepare, and may have left a packet of its own.
	errs := []error{packet.Remove(folder)}
	for _, file := range files {
		if file.ofRound && report.Partial {
			continue
		}
		content, err := file.content(saved{folder, report, history})
		if err == nil {
			err = folder.Write(file.name, content)
		}
		written, errs = append(written, file.name), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil || report.RunState != gate.StateComplete {
		return err
	}
	return packet.Seal(folder, report, history, written, key)
}
