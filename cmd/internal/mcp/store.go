package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
	"github.com/gauntlet-gate/gauntlet/gate/git"
)

const (
	runSchema = 1
	// runsKept bounds the runs on disk. The oldest go first.
	runsKept = 50
	idLayout = "20060102-150405.000000"
)

// run is the stored state of one run. It holds no blocker's text or plan.
type run struct {
	Schema      int     `json:"schema"`
	ID          string  `json:"id"`
	Base        string  `json:"base"`
	Head        string  `json:"head"`
	Tree        string  `json:"tree"`
	Uncommitted bool    `json:"uncommitted,omitempty"`
	Threshold   float64 `json:"threshold"`
	// Sealed says that a blocker's plan has run, which ends the attack.
	Sealed bool          `json:"sealed,omitempty"`
	Plays  []trials.Play `json:"trials"`
}

// play finds a trial of the run. id may be "" if there is only one.
func (r *run) play(id string) (*trials.Play, error) {
	var ids []string
	for i, play := range r.Plays {
		if play.ID == id || id == "" && len(r.Plays) == 1 {
			return &r.Plays[i], nil
		}
		ids = append(ids, play.ID)
	}
	return nil, fmt.Errorf("trial_id must name a trial of this run: %s", strings.Join(ids, ", "))
}

// store is the folder of runs that all of a project's servers share. It lies in
// git's own folder, where no commit can supply a run and no search of the
// project comes upon one.
type store struct{ dir string }

func openStore(ctx context.Context, request round.Request) (*store, error) {
	repo, err := git.Open(ctx, request.Dir)
	if err != nil {
		return nil, err
	}
	gitDir, err := repo.Run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	root, err := round.Root(ctx, request)
	if err != nil {
		return nil, err
	}
	project := strings.TrimPrefix(root, repo.Root())
	return &store{filepath.Join(strings.TrimSpace(gitDir), "gauntlet", project, "trial-runs")}, nil
}

// hold waits until no other server is changing a run or sending a plan.
func (s *store) hold(ctx context.Context) (*output.Folder, error) {
	return output.Open(ctx, s.dir, io.Discard)
}

// newRunID sorts by age.
func newRunID() string {
	return strings.Replace(time.Now().UTC().Format(idLayout), ".", "-", 1) + "-" + strings.ToLower(rand.Text()[:4])
}

func (s *store) ids() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	var ids []string
	for _, entry := range entries {
		if id, isRun := strings.CutSuffix(entry.Name(), ".json"); isRun {
			ids = append(ids, id)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return ids, err
}

// read needs no lock, since a run's file is replaced whole. id "" is the latest run.
func (s *store) read(id string) (run, error) {
	ids, err := s.ids()
	switch {
	case err != nil:
		return run{}, err
	case len(ids) == 0:
		return run{}, errors.New("there is no run yet; an orchestrator must call start_run")
	case id == "":
		id = ids[len(ids)-1]
	case !slices.Contains(ids, id):
		return run{}, errors.New("there is no such run; give the run_id that start_run returned, or leave it out for the latest")
	}
	text, err := os.ReadFile(filepath.Join(s.dir, id+".json"))
	if err != nil {
		return run{}, fmt.Errorf("the run %s cannot be read (%w); start a new one", id, errors.Unwrap(err))
	}
	var stored run
	err = json.Unmarshal(text, &stored)
	switch {
	case stored.Schema > runSchema:
		return run{}, fmt.Errorf("the run %s was stored by a newer Gauntlet; upgrade this one, or start a new run", id)
	case err != nil || stored.Schema != runSchema || stored.ID != id || len(stored.Plays) == 0:
		return run{}, fmt.Errorf("the run %s is damaged; start a new one", id)
	}
	return stored, nil
}

func save(folder *output.Folder, r run) error {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return folder.Write(r.ID+".json", append(text, '\n'))
}

func (s *store) prune(folder *output.Folder) error {
	ids, err := s.ids()
	for _, id := range ids[:max(len(ids)-runsKept, 0)] {
		err = errors.Join(err, folder.Remove(id+".json"))
	}
	return err
}

// exclusively runs act while no other call, here or in another server, does.
func (s *server) exclusively(ctx context.Context, act func(*output.Folder) error) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	folder, err := s.runs.hold(ctx)
	if err != nil {
		return err
	}
	defer folder.Close()
	return act(folder)
}

// target names a trial in a run.
type target struct {
	runRef
	TrialID string `json:"trial_id,omitempty" jsonschema:"the trial; it may be left out if the run has only one"`
}

type runRef struct {
	RunID string `json:"run_id,omitempty" jsonschema:"the run; the latest if left out"`
}

// turn is a call's hold on a run.
type turn struct {
	folder *output.Folder
	run    *run
	play   *trials.Play
}

// update stores what change does to a run, unless it fails.
func (s *server) update(ctx context.Context, which target, change func(turn) error) error {
	return s.exclusively(ctx, func(folder *output.Folder) error {
		stored, err := s.runs.read(which.RunID)
		if err != nil {
			return err
		}
		play, err := stored.play(which.TrialID)
		if err != nil {
			return err
		}
		if err := change(turn{folder, &stored, play}); err != nil {
			return err
		}
		return save(folder, stored)
	})
}
