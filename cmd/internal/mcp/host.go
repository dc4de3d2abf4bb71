package mcp

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gauntlet-gate/gauntlet/checks/trials"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/output"
	"github.com/gauntlet-gate/gauntlet/cmd/internal/round"
)

// Files beside the runs.
const (
	// hostFile is locked by the server that runs the app, and names its tree.
	hostFile = "host"
	// taintFile is there once that app has been sent a blocker's plan.
	taintFile = "tainted"
)

// host is this server's hold on the app. The lock ends with the process, so a
// server that was killed leaves no claim behind.
type host struct {
	runID string
	lock  *os.File
	stop  func()
}

// ensureApp starts the app, unless a server already runs it. That is the
// orchestrator's, or if it has gone, the first to need the app.
func (s *server) ensureApp(ctx context.Context, folder *output.Folder, r *run) error {
	lock, err := os.OpenFile(filepath.Join(folder.Path, hostFile), os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		var stop func()
		if stop, err = s.startApp(ctx, r); err == nil {
			s.host = &host{r.ID, lock, stop}
			_, err = lock.WriteAt([]byte(r.Tree), 0)
			return errors.Join(err, folder.Remove(taintFile))
		}
	}
	_ = lock.Close() // Nothing was written.
	if !errors.Is(err, syscall.EWOULDBLOCK) {
		return err
	}
	tree, err := folder.Read(hostFile)
	if err == nil && string(tree) != r.Tree {
		return errors.New("the app is being served from other code, for another run; end that run or close its server, and start a new run")
	}
	return err
}

func (s *server) startApp(ctx context.Context, r *run) (stop func(), err error) {
	life, end := context.WithCancel(s.life)
	defer context.AfterFunc(ctx, end)()
	rig, err := round.OpenRig(life, s.Request)
	if err != nil {
		end()
		return nil, err
	}
	var stopApp func()
	if rig.Revision.Tree == r.Tree {
		rig.Set.Mask(rig.Masker) // The setup's output may be in an error.
		stopApp, err = rig.Serve(life)
	} else {
		err = errors.New("the run's app has stopped, and the code has changed since; start a new run, and keep the orchestrator connected")
	}
	release := func() {
		end()
		rig.Close()
	}
	if err != nil {
		release()
		return nil, err
	}
	return func() {
		stopApp()
		release()
	}, nil
}

func (s *server) stopApp() {
	if s.host != nil {
		s.host.stop()
		_ = s.host.lock.Close() // It is only a lock by now.
		s.host = nil
	}
}

// leave stops the app, once any other server's plan has ended.
func (s *server) leave() {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.host == nil {
		return
	}
	if folder, err := s.runs.hold(s.life); err == nil {
		defer folder.Close()
	}
	s.stopApp()
}

// withBench gives use the run's app.
func (s *server) withBench(ctx context.Context, t turn, use func(*trials.Bench) error) error {
	if err := s.ensureApp(ctx, t.folder, t.run); err != nil {
		return err
	}
	rig, err := round.OpenRig(ctx, s.Request)
	if err != nil {
		return err
	}
	defer rig.Close()
	return rig.WithBench(ctx, use)
}
