package checks

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/internal/site"
	"github.com/gauntlet-gate/gauntlet/checks/proof"
	"github.com/gauntlet-gate/gauntlet/checks/viewports"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
)

// baseLooks is how the base revision's pages look, or why that is not known.
// Its zero value says that no comparison was asked for.
type baseLooks struct {
	baseline *viewports.Baseline
	err      error
}

// photographBase must come before the head's commands, which may take the port.
func (r *run) photographBase(ctx context.Context) baseLooks {
	settings := r.bar.Settings
	if !settings.Web.Visual.Enabled || !r.checksApp() || !r.wants(gate.CheckViewports) ||
		settings.Rules["visual-change"] == gate.Off || r.Change.Base == "" {
		return baseLooks{}
	}
	if settings.Web.Start == "" && settings.Web.Static == "" {
		return baseLooks{err: errors.New("only web.start or web.static can serve the base revision, so set one of them")}
	}
	r.announce("Building and picturing the base revision")
	baseline, err := r.serveAndPhotographBase(ctx)
	return baseLooks{baseline, err}
}

func (r *run) serveAndPhotographBase(ctx context.Context) (*viewports.Baseline, error) {
	scratch, err := r.scratchTree(ctx, r.Change.Base, r.Change.Before)
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	dir, web := filepath.Join(scratch.Path, r.Dir), r.bar.Settings.Web

	stopBackground, err := r.buildBase(ctx, dir)
	defer stopBackground()
	if err != nil {
		return nil, err
	}
	base, err := site.Start(ctx, site.Config{Web: web, Dir: dir, Runner: r.Runner})
	if err != nil {
		return nil, fmt.Errorf("the base revision could not be served: %w", err)
	}
	defer base.Stop()
	// Pages that are found may stand at other positions in the head.
	if !findsPages(web) {
		return viewports.Photograph(ctx, r.ownPages(base), web)
	}
	return viewports.Photograph(ctx, base, web)
}

// buildBase runs web.visual.build, or else the setup commands.
func (r *run) buildBase(ctx context.Context, dir string) (stopBackground func(), err error) {
	stopBackground = func() {}
	in := proof.Input{
		Dir: dir, Revision: r.Change.Base, Settings: r.bar.Settings, Runner: r.Runner,
		Blocks:  slices.DeleteFunc(slices.Clone(r.bar.Blocks), func(block contract.Block) bool { return !block.Setup }),
		Cleanup: func(stop func()) { stopBackground = stop },
	}
	if build := r.bar.Settings.Web.Visual.Build; len(build) > 0 {
		in.Settings.Setup, in.Blocks = build, nil
	}
	for _, receipt := range proof.Run(ctx, in).Receipts {
		if receipt.Status != gate.StatusPass && receipt.Status != gate.StatusNotApplicable {
			failure := fmt.Sprintf("`%s` failed on the base revision with exit code %d\n%s", receipt.Command, receipt.ExitCode, receipt.Tail)
			return stopBackground, errors.New(strings.TrimSpace(failure))
		}
	}
	return stopBackground, nil
}

// compare adds the head's visual changes to the result of the viewport check.
func (b baseLooks) compare(ctx context.Context, head *site.Site, settings contract.Settings, outDir string, result *gate.Result) {
	switch {
	case b.err != nil:
		viewports.NotCompared(settings, b.err.Error(), result)
	case b.baseline != nil:
		b.baseline.Compare(ctx, head, settings, outDir, result)
	}
}

func (b baseLooks) close() {
	if b.baseline != nil {
		b.baseline.Close()
	}
}
