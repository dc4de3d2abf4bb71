package round

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/redact"
)

// ListTrials lists the trials that a change is held to.
func ListTrials(ctx context.Context, request Request) ([]trials.Trial, error) {
	target, err := openProject(ctx, request)
	if err != nil {
		return nil, err
	}
	defer target.change.Close()
	return checks.Trials(ctx, checks.Input{
		Change: target.change, Dir: target.dir, Contract: target.contract, Waivers: request.Waivers, Trials: request.Trials,
	})
}

// Rig is a checks.Rig and the change that it was made from.
type Rig struct {
	*checks.Rig
	// Revision names the change, in a report with no results.
	Revision gate.Report
	// Masker knows the secrets of the environment and of the app's users.
	Masker *redact.Masker
	Close  func()
}

// OpenRig reads a change's contract and trials. The caller must close the rig.
func OpenRig(ctx context.Context, request Request) (Rig, error) {
	target, err := openProject(ctx, request)
	if err != nil {
		return Rig{}, err
	}
	runner := request.Runner
	runner.Masker = &redact.Masker{}
	runner.Masker.Add(redact.FromEnvironment(os.Environ())...)
	rig, err := checks.NewRig(ctx, checks.Input{
		Change: target.change, Dir: target.dir, Contract: target.contract, Waivers: request.Waivers,
		Runner: runner, Progress: request.Progress, Agents: request.Agents, Trials: request.Trials,
	})
	if err != nil {
		target.change.Close()
		return Rig{}, err
	}
	return Rig{Rig: rig, Revision: describe(target.change), Masker: runner.Masker, Close: target.change.Close}, nil
}

// DraftFromDocument drafts trials from an OpenAPI file, or if that is "" from
// web.openapi. It needs no contract.
func DraftFromDocument(ctx context.Context, request Request, file string) (trials.Drafts, error) {
	target, err := openProject(ctx, request)
	if err != nil {
		return trials.Drafts{}, err
	}
	defer target.change.Close()
	settings, err := checks.HeadSettings(ctx, checks.Input{Change: target.change, Dir: target.dir, Contract: target.contract})
	if err != nil {
		return trials.Drafts{}, err
	}
	web, dir := settings.Web, filepath.Join(target.change.Repo.Root(), target.dir)
	switch {
	case file == "" && (web.OpenAPI == "" || strings.HasPrefix(web.OpenAPI, "/")):
		return trials.Drafts{}, errors.New("say what to draft from: --openapi FILE, or --spec FILE for prose")
	case file == "":
	case filepath.IsLocal(file):
		dir, web.OpenAPI = request.Dir, file
	default:
		dir, web.OpenAPI = filepath.Dir(file), filepath.Base(file)
	}
	return trials.DraftFromDocument(ctx, dir, web)
}
