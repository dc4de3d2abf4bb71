package round

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/gauntlet-gate/gauntlet/checks"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// project is a change, and the part of the repository that a contract governs.
type project struct {
	change *git.Change
	// dir is where commands run and contract is the standing contract's file,
	// both relative to the repository's root.
	dir, contract string
}

func openProject(ctx context.Context, request Request) (project, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return project{}, err
	}
	found, err := locate(repo, request)
	if err != nil {
		return project{}, err
	}
	exclude := request.Merge.paths()
	if out, err := filepath.EvalSymlinks(request.OutDir); err == nil && request.OutDir != "" {
		exclude = append(exclude, out)
	}
	found.change, err = repo.Compare(ctx, request.Base, request.Head, exclude...)
	return found, err
}

// locate prefers the contract at the repository's root, so that the answer is
// the same from any folder. A project that lives in a folder of a repository
// with no root contract is found from that folder.
func locate(repo *git.Repo, request Request) (project, error) {
	here := "."
	if repo.Root() != "" {
		dir, err := filepath.Abs(request.Dir)
		if err == nil {
			dir, err = filepath.EvalSymlinks(dir)
		}
		if err == nil {
			here, err = filepath.Rel(repo.Root(), dir)
		}
		if err != nil {
			return project{}, err
		}
		if filepath.IsAbs(request.Contract) {
			request.Contract, _ = filepath.Rel(dir, request.Contract) // Both are absolute.
		}
	}
	if request.Contract != "" {
		file := path.Join(here, request.Contract)
		if !filepath.IsLocal(file) {
			return project{}, fmt.Errorf("the contract %s is outside the repository; name a file that git tracks", request.Contract)
		}
		return project{dir: here, contract: file}, nil
	}
	holdsContract := func(dir string) bool {
		_, err := os.Lstat(filepath.Join(repo.Root(), dir, contract.FileName))
		return err == nil
	}
	if here == "." || holdsContract(".") || !holdsContract(here) {
		here = "."
	}
	return project{dir: here, contract: path.Join(here, contract.FileName)}, nil
}

func (p project) standingSettings() (contract.Settings, error) {
	return checks.StandingSettings(p.change, p.contract)
}

// Root is the project's folder on disk, or request.Dir in a bare repository.
func Root(ctx context.Context, request Request) (string, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil || repo.Root() == "" {
		return request.Dir, err
	}
	found, err := locate(repo, request)
	return filepath.Join(repo.Root(), found.dir), err
}

// StandingSettings are the settings of the contract on the base, which nothing
// in the change can alter.
func StandingSettings(ctx context.Context, request Request) (contract.Settings, error) {
	target, err := openProject(ctx, request)
	if err != nil {
		return contract.Settings{}, err
	}
	defer target.change.Close()
	return target.standingSettings()
}
