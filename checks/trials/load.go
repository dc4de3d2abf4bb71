package trials

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gauntlet-gate/gauntlet/checks/trials/internal/plan"
	"github.com/gauntlet-gate/gauntlet/gate"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

// Folder is where a project keeps its trials.
const Folder = ".gauntlet/trials"

const maxFiles = 200

// Sources says where trials come from.
type Sources struct {
	Change *git.Change
	// Dir is the project's folder, relative to the repository's root.
	Dir string
	// Holdouts are folders outside the repository. They may hold $NAME.
	Holdouts []string
	// Weakened is the rule that a dropped or loosened trial breaks.
	Weakened gate.Rule
	Waivers  []gate.Waiver
}

// Set is the trials that a change is held to.
type Set struct {
	Trials []Trial
	// Weakenings has a finding for each trial that the change drops or loosens.
	Weakenings []gate.Finding
	// OwnPlans has a finding for each trial in which the change gives steps to a
	// sentence of the base. They stand unless an agent plans that sentence too.
	OwnPlans []gate.Finding
	// Err names each file that could not be read. The other trials still run.
	Err error

	// replaced holds the base's sentences to which the change has given steps.
	replaced []Trial
	// root is the repository's folder.
	root string
}

// revision is the trials of one tree or folder.
type revision struct {
	trials []Trial
	// broken maps the name of each unreadable file to its fault.
	broken map[string]error
	// versions maps file names to git's ids of their content.
	versions map[string]string
}

// Load reads the base's trials, what the change adds, and the holdouts. Call it
// before any of the change's code runs.
func Load(sources Sources) Set {
	folder := path.Join(sources.Dir, Folder)
	change := sources.Change
	set := reconcile(readTree(change.Standing, folder), readTree(change.Before, folder), readTree(change.After, folder), sources)
	set.root = change.Repo.Root()
	for _, holdout := range sources.Holdouts {
		outside := readHoldout(holdout, filepath.Join(change.Repo.Root(), sources.Dir))
		set.Err = errors.Join(set.Err, outside.faults(func(string) bool { return true }))
		for _, trial := range outside.trials {
			set.add(trial)
		}
	}
	slices.SortFunc(set.Trials, func(a, b Trial) int { return strings.Compare(a.ID, b.ID) })
	return set
}

// add joins the blockers of trials that share an id, so that none can hide another.
func (s *Set) add(trial Trial) {
	at := slices.IndexFunc(s.Trials, func(t Trial) bool { return t.ID == trial.ID })
	switch {
	case len(trial.blockers) == 0:
	case at < 0:
		s.Trials = append(s.Trials, trial)
	default:
		s.Trials[at].blockers = slices.Concat(s.Trials[at].blockers, trial.blockers)
	}
}

func isTrialFile(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

func newRevision() revision {
	return revision{broken: map[string]error{}, versions: map[string]string{}}
}

// read adds a trial. name is for messages, and file is where it lies.
func (r *revision) read(name, file string, content func() ([]byte, error)) {
	text, err := content()
	var trial Trial
	if err == nil {
		trial, err = parseTrial(name, text)
	}
	switch {
	case err != nil:
	case len(r.trials) == maxFiles:
		err = fmt.Errorf("%s: a folder may hold %d trials; put more blockers in each", name, maxFiles)
	case slices.ContainsFunc(r.trials, func(t Trial) bool { return t.ID == trial.ID }):
		err = fmt.Errorf("%s:1: another file has the id %s; give each trial its own", name, trial.ID)
	}
	if err != nil {
		r.broken[name] = err
		return
	}
	if name == file {
		trial.File = name
	}
	for i := range trial.blockers {
		trial.blockers[i].file = file
	}
	r.trials = append(r.trials, trial)
}

func readTree(tree *git.Tree, folder string) revision {
	r := newRevision()
	entries, err := tree.List(folder)
	if found, _ := tree.Stat(folder); err == nil && (found.Kind == git.Symlink || found.Kind == git.Submodule) {
		err = fmt.Errorf("%s is a link or a submodule; make it a folder, or name the other folder in trials.holdout", folder)
	}
	if err != nil {
		r.broken[folder] = err
	}
	for _, entry := range entries {
		if isTrialFile(entry.Path) {
			r.versions[entry.Path] = entry.ID
			r.read(entry.Path, entry.Path, func() ([]byte, error) { return tree.Read(entry.Path) })
		}
	}
	return r
}

func readHoldout(setting, projectDir string) revision {
	r := newRevision()
	folder := os.Expand(setting, func(name string) string {
		if os.Getenv(name) == "" {
			r.broken[setting] = fmt.Errorf("the holdout folder needs $%s; set it in the environment", name)
		}
		return os.Getenv(name)
	})
	if len(r.broken) > 0 {
		return r
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(projectDir, folder)
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if isTrialFile(entry.Name()) {
			// Only the name is shown: a report should not lead to the folder.
			file := filepath.Join(folder, entry.Name())
			r.read("holdout/"+entry.Name(), file, func() ([]byte, error) { return readStart(file) })
		}
	}
	if len(r.trials)+len(r.broken) == 0 {
		r.broken[setting] = fmt.Errorf("the holdout folder %s has no *.yaml file; put the trials there, or correct the path", setting)
		if err != nil {
			r.broken[setting] = fmt.Errorf("the holdout folder %s cannot be read (%w); correct the path", setting, errors.Unwrap(err))
		}
	}
	return r
}

// readStart reads just enough of a file to show whether it is too large.
func readStart(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, plan.MaxFileBytes+1))
}

// WithReplacedSentences brings back each sentence of the base to which the
// change has given steps, so that its own plan is not the only test.
func (s Set) WithReplacedSentences() Set {
	s.Trials = slices.Clone(s.Trials)
	for _, trial := range s.replaced {
		s.add(trial)
	}
	return s
}

// Find returns the trial with an id.
func (s Set) Find(id string) (_ Trial, found bool) {
	if at := slices.IndexFunc(s.Trials, func(t Trial) bool { return t.ID == id }); at >= 0 {
		return s.Trials[at], true
	}
	return Trial{}, false
}

// Select narrows the set to the trials with the given ids, if any are given.
func (s Set) Select(ids []string) (Set, error) {
	var known []string
	for _, trial := range s.Trials {
		known = append(known, trial.ID)
	}
	for _, id := range ids {
		if !slices.Contains(known, id) && id != documentTrial {
			return s, errors.Join(fmt.Errorf("there is no trial %q; the trials are %v", id, known), s.Err)
		}
	}
	if len(ids) > 0 {
		s.Trials = slices.DeleteFunc(slices.Clone(s.Trials), func(t Trial) bool { return !slices.Contains(ids, t.ID) })
		s.Err = nil
	}
	return s, nil
}
