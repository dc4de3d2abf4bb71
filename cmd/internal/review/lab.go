package review

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/cmd/internal/workshop"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
	"github.com/gauntlet-gate/gauntlet/gate/shell"
)

// The shell's exit codes for a program that it could not start.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// lab runs reproductions in a checkout that no agent has touched.
type lab struct {
	shop  *workshop.Shop
	bench *workshop.Bench
	// checkout holds revision with the setup done, unless revision is "".
	checkout *git.Repo
	revision string
}

// reproduce says what a script shows of a revision. An error means that the
// checkout could not be made ready.
func (l *lab) reproduce(ctx context.Context, revision, script string) (Evidence, error) {
	if fault := faultOf(script); fault != "" {
		return Evidence{Status: Unknown, Reason: "its reproduction " + fault}, nil
	}
	if err := l.prepare(ctx, revision); err != nil {
		return Evidence{}, err
	}
	first, err := l.try(ctx, script)
	if err != nil || first.Status != Verified {
		return first, err
	}
	second, err := l.try(ctx, script)
	if err != nil || second.Status != Verified {
		first.Status, first.Reason = Unknown, "its reproduction failed once, but not when it was run again"
		return first, err
	}
	fault, err := l.misfire(ctx, script, first.Output)
	if fault != "" {
		first.Status, first.Reason = Unknown, "its reproduction "+fault
	}
	return first, err
}

func (l *lab) try(ctx context.Context, script string) (Evidence, error) {
	outcome, err := l.shop.CodeRunner().Run(ctx, shell.Command{Script: script, Dir: l.checkout.Root(), Timeout: l.shop.Bar.Settings.Timeout, Quiet: true})
	if err != nil {
		return Evidence{}, err
	}
	edited, err := l.restore(ctx)
	evidence := Evidence{Status: Unknown, ExitCode: &outcome.ExitCode, Output: l.shop.WithoutBlockers(outcome.Tail)}
	switch {
	case outcome.TimedOut:
		evidence.Reason = "its reproduction ran out of time"
	case edited != "":
		evidence.Reason = "its reproduction changed " + edited + ", so it did not try this revision"
	case outcome.ExitCode == exitNotExecutable || outcome.ExitCode == exitNotFound || missingProgram.MatchString(outcome.Tail):
		evidence.Reason = "its reproduction could not start a program"
	case outcome.ExitCode == 0:
		evidence.Status, evidence.Reason = Refuted, "its reproduction passes"
	default:
		evidence.Status, evidence.Reason = Verified, "its reproduction fails"
	}
	return evidence, err
}

// restore undoes a reproduction, and names a file of the project that it changed.
func (l *lab) restore(ctx context.Context) (edited string, err error) {
	names, err := l.checkout.Run(ctx, "--git-dir=.git", "diff", "--name-only")
	if err == nil {
		_, err = l.checkout.Run(ctx, "--git-dir=.git", "checkout-index", "--all", "--force")
	}
	if err == nil {
		_, err = l.checkout.Run(ctx, "--git-dir=.git", "clean", "-ffdq")
	}
	edited, _, _ = strings.Cut(names, "\n")
	return edited, err
}

func (l *lab) prepare(ctx context.Context, revision string) (err error) {
	if l.revision == revision {
		return nil
	}
	l.revision = ""
	if l.checkout, err = l.bench.MoveTo(ctx, revision); err != nil {
		return err
	}
	bar := l.shop.Bar
	for _, script := range setupScripts(bar.Effective) {
		outcome, err := l.shop.CodeRunner().Run(ctx, shell.Command{Script: script, Dir: filepath.Join(l.checkout.Root(), bar.Dir), Timeout: bar.Settings.Timeout})
		if err != nil {
			return err
		}
		if outcome.ExitCode != 0 {
			return fmt.Errorf("the setup `%s` ended with exit code %d, so no reproduction can be trusted; mend it\n%s", script, outcome.ExitCode, outcome.Tail)
		}
	}
	if err := l.bench.Withhold(ctx); err != nil {
		return err
	}
	// The index becomes the state that each reproduction starts from.
	if _, err := l.checkout.Run(ctx, "--git-dir=.git", "add", "--all"); err != nil {
		return err
	}
	l.revision = revision
	return nil
}

func setupScripts(bar contract.Effective) []string {
	scripts := slices.Clone(bar.Settings.Setup)
	for _, block := range bar.Blocks {
		var statements []string
		for _, command := range block.Commands {
			statements = append(statements, command.Text)
		}
		if block.Setup {
			scripts = append(scripts, "set -e\n"+strings.Join(statements, "\n"))
		}
	}
	return scripts
}
