package freeze

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/contract"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const maxLinks = 8

// A version is one contract file in one revision.
type version struct {
	// Contract is blank if the file is absent or broken.
	contract.Contract
	// id is the git id of the content; "" if the file is absent.
	id string
	// fault says why the file is broken.
	fault error
}

func (v version) usable() bool { return v.id != "" && v.fault == nil }

// revisions is one contract file at the tip of the base branch, at the merge
// base and in the change.
type revisions struct{ standing, base, head version }

func (r revisions) edited() bool { return r.head.id != r.base.id }

// readVersion reads a contract over another. Its error is git's; what is wrong
// with the file itself is the version's fault.
func readVersion(tree *git.Tree, name string, over contract.Contract, rules []gate.Rule) (version, error) {
	v := version{Contract: contract.Blank()}
	entry, err := locate(tree, name)
	if err != nil || entry.ID == "" {
		return v, err
	}
	v.id = entry.ID
	if entry.Kind != git.Regular {
		v.fault = &contract.Error{Path: name, Message: "this is not a file, or is a link to none in the repository; put the contract itself here"}
		return v, nil
	}
	content, err := tree.Read(entry.Path)
	if errors.Is(err, git.ErrTooLarge) {
		v.fault = &contract.Error{Path: name, Message: "the file is larger than 1 MiB; move logs and long examples to other files"}
		return v, nil
	} else if err != nil {
		return v, err
	}
	parsed, fault := contract.ParseOver(over, name, content)
	if fault == nil && rules != nil {
		fault = parsed.CheckRules(rules)
	}
	if v.fault = fault; fault == nil {
		v.Contract = parsed
	}
	return v, nil
}

// locate follows links, so that an edit of a link's target is an edit of the
// contract. A link that leads nowhere is returned as it is.
func locate(tree *git.Tree, name string) (git.Entry, error) {
	var found git.Entry
	for range maxLinks {
		entry, err := tree.Stat(name)
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil || entry.Kind != git.Symlink {
			return entry, err
		}
		target, err := tree.Read(name)
		if err != nil || path.IsAbs(string(target)) {
			return entry, err
		}
		found, name = entry, path.Join(path.Dir(name), string(target))
	}
	return found, nil
}

// sampleFolders hold other projects' files, whose contracts are not this
// change's promises.
var sampleFolders = []string{"testdata", "fixtures", "__fixtures__", "node_modules", "vendor"}

// isFolderContract reports whether a path is a job contract besides the root's.
func (r *resolver) isFolderContract(name string) bool {
	return r.isOwnContract(name) && !r.standing.Settings.Ignores(name) &&
		!r.includes(slices.Concat(r.standing.Settings.Include, r.head.Settings.Include), name)
}

// isOwnContract reports whether a path is one of the project's contracts
// besides the root's.
func (r *resolver) isOwnContract(name string) bool {
	inside, ok := strings.CutPrefix(name, strings.TrimPrefix(path.Clean(r.Dir)+"/", "./"))
	return ok && path.Base(name) == contract.FileName && name != r.Path &&
		!slices.ContainsFunc(strings.Split(inside, "/"), func(folder string) bool { return slices.Contains(sampleFolders, folder) })
}

// folderContracts lists those that the change adds or edits. Moving an old one
// does not make it a promise again.
func (r *resolver) folderContracts() []string {
	var names []string
	for _, file := range r.Change.Files {
		moved := file.Old.ID == file.New.ID && path.Base(file.Old.Path) == contract.FileName
		if r.isFolderContract(file.New.Path) && !moved {
			names = append(names, file.New.Path)
		}
	}
	slices.Sort(names)
	return names
}

// StandingSettings returns the settings of the root contract at the tip of the
// base branch, or the defaults if there is none. An empty name is the default.
func StandingSettings(change *git.Change, name string) (contract.Settings, error) {
	standing, err := readVersion(change.Standing, path.Clean(cmp.Or(name, contract.FileName)), contract.Blank(), nil)
	if err == nil && standing.fault != nil {
		err = errStandingBroken(standing.fault)
	}
	return standing.Settings, err
}
