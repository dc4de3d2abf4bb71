package freeze

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// firstCommitted freezes each job contract as it was in the first of the
// change's commits in which it can be read.
func (r *resolver) firstCommitted(ctx context.Context) ([]contract.Frozen, error) {
	if r.Change.Head == r.Change.Base {
		return nil, nil
	}
	pathspecs := []string{"--", ":(top,literal)" + r.Path, ":(top,glob)**/" + contract.FileName}
	commits, err := r.Change.Repo.Run(ctx, slices.Concat([]string{"rev-list", "--reverse", "--topo-order", "--full-history",
		"--min-parents=1", "--max-parents=1", r.Change.Head, "^" + r.Change.BaseTip}, pathspecs)...)
	if err != nil {
		return nil, err
	}
	var promises []contract.Frozen
	for commit := range strings.FieldsSeq(commits) {
		names, err := r.Change.Repo.Run(ctx, slices.Concat([]string{"diff-tree", "-r", "-z", "--no-commit-id", "--name-only",
			"--find-renames=100%", "--diff-filter=AMT", commit}, pathspecs)...)
		if err != nil {
			return nil, err
		}
		for name := range strings.SplitSeq(names, "\x00") {
			if (name != r.Path && !r.isFolderContract(name)) || slices.ContainsFunc(promises, func(f contract.Frozen) bool { return f.Path == name }) {
				continue
			}
			frozen, err := r.freezeAt(ctx, commit, name)
			if err != nil {
				return nil, err
			}
			if len(frozen.Criteria)+len(frozen.Commands) > 0 {
				promises = append(promises, frozen)
			}
		}
	}
	return promises, nil
}

func (r *resolver) freezeAt(ctx context.Context, commit, name string) (contract.Frozen, error) {
	tree, err := r.Change.TreeAt(ctx, commit)
	if err != nil {
		return contract.Frozen{}, err
	}
	job, err := readVersion(tree, name, contract.Blank(), nil)
	frozen := freezeJob(job)
	for i, command := range frozen.Commands {
		frozen.Commands[i].CouldNotStart = r.couldNeverStart(command, tree)
	}
	return frozen, err
}

var builtins = strings.Fields(": [ true false test echo printf command type wait kill pwd")

// couldNeverStart stands in for a receipt where no round was recorded: it
// holds for a program that is not installed and that no setup could install,
// and for a script that the change never had.
func (r *resolver) couldNeverStart(command contract.FrozenCommand, first *git.Tree) bool {
	parsed := parseStatement(command.Text)
	if parsed == nil || len(command.Context) > 0 {
		return false
	}
	call, ok := parsed.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || len(r.settings.Setup)+len(r.lateSetup) > 0 {
		return false
	}
	program := literal(call.Args[0])
	if program == "" || slices.Contains(builtins, program) || affectsShell(call.Args) {
		return false
	}
	if !strings.Contains(program, "/") || path.IsAbs(program) {
		_, err := exec.LookPath(program)
		return err != nil
	}
	return !slices.ContainsFunc([]*git.Tree{first, r.Change.Before, r.Change.After}, func(tree *git.Tree) bool {
		_, err := tree.Stat(path.Join(r.Dir, program))
		return err == nil
	})
}
