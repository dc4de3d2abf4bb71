package freeze

import (
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const (
	includeKey  = "include"
	maxPackages = 500
)

// includes reports whether one of the patterns names a contract, or its folder.
func (r *resolver) includes(patterns []string, name string) bool {
	return r.isOwnContract(name) && slices.ContainsFunc(contract.Paths(patterns).From(r.Dir), func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern, path.Dir(name))
	})
}

// listContracts finds the contracts that `include` could name: those on the
// base branch, and those that the change adds.
func (r *resolver) listContracts(ctx context.Context) error {
	if len(r.standing.Settings.Include)+len(r.head.Settings.Include) == 0 {
		return nil
	}
	names, err := r.Change.Standing.Paths(ctx)
	for _, file := range r.Change.Files {
		names = append(names, file.New.Path)
	}
	r.contracts = slices.DeleteFunc(names, func(name string) bool { return !r.isOwnContract(name) })
	slices.Sort(r.contracts)
	r.contracts = slices.Compact(r.contracts)
	return err
}

// stillIncluded reports whether a dropped pattern loses no contract, because
// others name all that it did.
func (r *resolver) stillIncluded(dropped string, patterns []string) bool {
	named := slices.DeleteFunc(slices.Clone(r.contracts), func(name string) bool { return !r.includes([]string{dropped}, name) })
	if strings.ContainsAny(dropped, "*?[{") && !contract.Paths(patterns).Covers(contract.Paths{dropped}) {
		// It also stood for the packages that are yet to come.
		return false
	}
	return len(patterns) > 0 && !slices.ContainsFunc(named, func(name string) bool { return !r.includes(patterns, name) })
}

func (r *resolver) readPackages() error {
	for _, pattern := range r.settings.Include {
		switch {
		case slices.ContainsFunc(r.contracts, func(name string) bool { return r.includes([]string{pattern}, name) }):
		case slices.Contains(r.standing.Settings.Include, pattern):
			r.note("`include` has %s, where there is no contract.", pattern)
		default:
			return &contract.Error{Path: r.Path, Line: r.head.SettingLine(includeKey), Message: fmt.Sprintf(
				"include has %q, where there is no %s; in the root contract, name a package's folder, such as packages/api or packages/*", pattern, contract.FileName)}
		}
	}
	names := slices.DeleteFunc(slices.Clone(r.contracts), func(name string) bool { return !r.includes(r.settings.Include, name) })
	if len(names) > maxPackages {
		return fmt.Errorf("%s: include names %d contracts, and the limit is %d; let one contract cover several packages", r.Path, len(names), maxPackages)
	}
	for _, name := range names {
		if err := r.readPackage(name); err != nil {
			return err
		}
	}
	return nil
}

func (r *resolver) readPackage(name string) error {
	var errs []error
	read := func(tree *git.Tree) version {
		v, err := readVersion(tree, name, contract.Blank(), nil)
		errs = append(errs, err)
		return r.placed(v)
	}
	file := revisions{head: read(r.Change.After)}
	if r.includes(r.standing.Settings.Include, name) {
		file.standing, file.base = read(r.Change.Standing), read(r.Change.Before)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	switch {
	case file.head.id == "" && file.base.id == "":
		// The base branch gained the package after the change left it.
		return nil
	case file.standing.id == "" && file.head.fault != nil:
		return file.head.fault
	case file.standing.fault != nil && file.edited() && file.head.usable():
		r.reportMended(file.standing, file.head)
	case file.standing.fault != nil && r.touches(contract.Paths{"."}.From(path.Dir(name))):
		r.result.MarkNotJudged(errStandingBroken(file.standing.fault).Error())
	case file.standing.usable() && file.edited() && !file.head.usable():
		if waived := r.reportLost(name, file.head); waived && file.head.id == "" {
			return nil
		}
	}
	r.packages = append(r.packages, file)
	return nil
}

// placed turns a package's contract into blocks that run from the project's
// folder, each of which says when it applies.
func (r *resolver) placed(v version) version {
	if !v.usable() {
		return v
	}
	folder := path.Dir(v.Path)
	var blocks []contract.Block
	for _, text := range v.Settings.Setup {
		command := contract.Command{Text: text, Line: v.SettingLine(setupKey)}
		blocks = append(blocks, contract.Block{Path: v.Path, Setup: true, Commands: []contract.Command{command}})
	}
	standing := len(blocks) + len(standingBlocks(v.Contract))
	blocks = append(blocks, allBlocks(v.Contract)...)
	for i, block := range blocks {
		enter := contract.Command{Text: "cd " + r.quotedFolder(folder), Line: block.Commands[0].Line}
		blocks[i].Commands = slices.Concat([]contract.Command{enter}, block.Commands)
		if !block.Setup || len(block.Paths) > 0 {
			blocks[i].Paths = block.Paths.OrWithin().From(folder)
		}
	}
	v.Done, v.Proofs = blocks[:standing], blocks[standing:]

	others := v.Settings
	if others.Setup = nil; !reflect.DeepEqual(others, contract.DefaultSettings()) {
		r.note("%s is included, so of its settings only `setup` has an effect; put the others in %s.", v.Path, r.Path)
	}
	return v
}

// quotedFolder is a package's folder as a shell in the project's folder names it.
func (r *resolver) quotedFolder(folder string) string {
	folder = strings.TrimPrefix(folder, path.Clean(r.Dir)+"/")
	if strings.HasPrefix(folder, "-") {
		folder = "./" + folder
	}
	quoted, _ := syntax.Quote(folder, syntax.LangBash) // Only a NUL cannot be quoted, and no path holds one.
	return quoted
}

// planPackages adds the packages' standing blocks, and returns those that the
// change adds. A package's setup runs only if one of its proofs does.
func (r *resolver) planPackages(run *plan) (added []contract.Block) {
	for _, file := range r.packages {
		standing := r.applying(file.standing.Done, run)
		retired := r.retiredSteps(file)
		if hasProof(standing) {
			run.addStanding(standing, retired)
		}
		if !file.edited() || !file.head.usable() {
			continue
		}
		if !slices.Equal(file.head.CriteriaTexts(), file.base.CriteriaTexts()) {
			r.note("%s is included, so its criteria are not this change's claims; put those in a job contract.", file.head.Path)
		}
		run.noteSetup(allBlocks(file.head.Contract))
		if own := r.unlimited(allBlocks(file.head.Contract), run); hasProof(own) {
			added = append(added, own...)
		}
	}
	return added
}
