package round

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/checks/freeze"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// Bar is what a change is held to.
type Bar struct {
	contract.Effective
	// Dir is where commands run and File is the standing contract, both
	// relative to the repository's root.
	Dir, File string
	// Job is a job contract that the change adds or edits, or "".
	Job string
	// Missing, if not nil, says that there is no contract. The settings are
	// then the defaults.
	Missing error
}

// ReadBar reads the contracts as a round would, and runs nothing.
func ReadBar(ctx context.Context, request Request) (Bar, error) {
	target, err := openProject(ctx, request)
	if err != nil {
		return Bar{}, err
	}
	defer target.change.Close()
	bar := Bar{Dir: target.dir, File: target.contract}
	bar.Effective, _, err = freeze.Resolve(ctx, freeze.Input{
		Change: target.change, Dir: bar.Dir, Path: bar.File, Rules: checks.Rules(), Waivers: request.Waivers,
	})
	for _, file := range target.change.Files {
		if path.Base(file.New.Path) == contract.FileName && (bar.Job == "" || bar.Job == bar.File) {
			bar.Job = file.New.Path
		}
	}
	_, faulty := errors.AsType[*contract.Error](err)
	if _, absent := target.change.After.Stat(bar.File); err != nil && !faulty && errors.Is(absent, fs.ErrNotExist) {
		bar.Settings, bar.MaxRounds, bar.Missing = contract.DefaultSettings(), contract.Blank().MaxRounds, err
		return bar, nil
	}
	return bar, err
}
