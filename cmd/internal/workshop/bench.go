package workshop

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/agent"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// dependencyFolders outlast a round, so that installers find their work done.
// All else that a round leaves, such as build output, could pass for the next one's.
var dependencyFolders = []string{"node_modules", ".venv", "venv", "vendor", ".bundle", ".yarn", ".tox", "target"}

// cleanInstall is the one common installer that throws its earlier work away.
var cleanInstall = regexp.MustCompile(`^npm (ci|clean-install)( --?[\w=-]+)*$`)

// Bench is a checkout that is moved from commit to commit, and keeps the
// installed dependencies.
type Bench struct {
	shop *Shop
	dir  *git.TempDir
	at   string
	// installed lists the clean installs that hold for the commit at.
	installed []string
}

// NewBench makes a bench, which the caller must remove.
func (s *Shop) NewBench() *Bench { return &Bench{shop: s} }

// Remove deletes the checkout. The next use makes a clean one.
func (b *Bench) Remove() {
	if b.dir != nil {
		b.dir.Remove()
	}
	*b = Bench{shop: b.shop}
}

// MoveTo checks out a commit, and returns the checkout.
func (b *Bench) MoveTo(ctx context.Context, commit string) (*git.Repo, error) {
	if b.dir != nil && b.reuse(ctx, commit) == nil {
		b.at = commit
		return git.InScratch(b.dir), nil
	}
	b.Remove()
	change, err := b.shop.Repo.Compare(ctx, commit, commit)
	if err != nil {
		return nil, err
	}
	defer change.Close()
	if b.dir, err = change.Checkout(ctx, commit, change.After); err != nil {
		return nil, err
	}
	b.at = commit
	return git.InScratch(b.dir), nil
}

func (b *Bench) reuse(ctx context.Context, commit string) error {
	if len(b.installed) > 0 && !b.installHolds(ctx, commit) {
		b.installed = nil
	}
	clean := []string{"--git-dir=.git", "clean", "-ffdxq"}
	for _, folder := range dependencyFolders {
		clean = append(clean, "--exclude="+folder+"/")
	}
	// If a command has deleted .git, git must not look for one in the folders above.
	scratch := git.InScratch(b.dir)
	if _, err := scratch.Run(ctx, "--git-dir=.git", "reset", "--hard", "--quiet", commit); err != nil {
		return err
	}
	_, err := scratch.Run(ctx, clean...)
	return err
}

// installHolds reports that npm would install for commit what it did for the
// last, and would run none of the project's own scripts.
func (b *Bench) installHolds(ctx context.Context, commit string) bool {
	change, err := b.shop.Repo.Compare(ctx, commit, commit)
	if err != nil {
		return false
	}
	defer change.Close()
	hooks, err := change.After.Search(ctx, []string{`"preinstall"`, `"install"`, `"postinstall"`, `"prepare"`}, "*package.json")
	if err != nil || len(hooks) > 0 {
		return false
	}
	changed, err := b.shop.Repo.Run(ctx, "diff-tree", "-r", "-z", "--name-only", b.at, commit)
	return err == nil && !slices.ContainsFunc(strings.Split(changed, "\x00"), func(name string) bool {
		return slices.Contains([]string{"package.json", "package-lock.json", "npm-shrinkwrap.json", ".npmrc"}, path.Base(name))
	})
}

// Observe runs a request's checks on the bench.
func (b *Bench) Observe(ctx context.Context, request round.Request) (round.Observation, error) {
	checkout, err := b.MoveTo(ctx, request.Head)
	if err != nil {
		return round.Observation{}, err
	}
	request.Loop = checks.Loop{PursuesGoal: true, Critique: request.Loop.Critique, Checkout: checkout.Root(), Installed: b.installed}
	seen, err := round.Observe(ctx, request)
	for _, result := range seen.Report.Checks {
		for _, receipt := range result.Receipts {
			if result.ID == gate.CheckProof && receipt.Setup && receipt.Status == gate.StatusPass && cleanInstall.MatchString(receipt.Command) {
				b.installed = append(b.installed, receipt.Command)
			}
		}
	}
	return seen, cmp.Or(err, b.Withhold(ctx))
}

// Withhold deletes the trials from the checkout until its next move, since an
// agent may be at work in a folder beside it.
func (b *Bench) Withhold(ctx context.Context) error {
	paths, err := b.shop.Repo.Run(ctx, "ls-tree", "-r", "-z", "--name-only", b.at)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(b.dir.Path)
	if err != nil {
		return err
	}
	for name := range strings.SplitSeq(paths, "\x00") {
		if agent.Withheld(name) || b.shop.inHoldout(name) {
			err = errors.Join(err, root.RemoveAll(name))
		}
	}
	return errors.Join(err, root.Close())
}
