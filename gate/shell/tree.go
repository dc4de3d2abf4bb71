package shell

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"
)

// graceTime is how long processes get to clean up before they are killed. A
// cancelled GitHub job has 7.5 seconds in all.
const graceTime = 2 * time.Second

// tree is a bash process and all that descends from it. A member is known by
// its session, by its parent or, when it has left both, by a marker that it
// inherited.
type tree struct {
	leader int
	marker marker
	user   *User
	// exitCode is the leader's, set once exited is closed.
	exitCode int
	exited   chan struct{}
	ending   sync.Once
	// release calls off the watcher that would end the tree if the gate died.
	release func()
}

// osProcess is a row of the system's process table.
type osProcess struct {
	pid, parent, session int
	marked               bool
}

func (r Runner) bash(dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command("bash", append([]string{"--noprofile", "--norc", "-o", "pipefail"}, args...)...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(r.Environ(), env)
	return cmd
}

// startTree starts a shell whose first command must be the marker's prologue.
func startTree(cmd *exec.Cmd, user *User, mark marker) (*tree, error) {
	t := &tree{marker: mark, user: user, exited: make(chan struct{}), release: func() {}}
	cmd.Env = append(cmd.Env, mark.variable())
	// A session of its own also has no terminal to prompt on.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if user != nil {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(user.UID), Gid: uint32(user.GID)}
	}
	if _, err := os.Stat(cmd.Dir); cmd.Dir != "" && err != nil {
		return nil, fmt.Errorf("cannot run a command there: %w", err)
	}
	if err := cmd.Start(); errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("bash is not installed; install it and run again")
	} else if err != nil {
		return nil, fmt.Errorf("cannot start bash: %w", err)
	}
	t.leader = cmd.Process.Pid
	go func() {
		_ = cmd.Wait() // The state says it all: no stream is copied by cmd.
		t.exitCode = cmd.ProcessState.ExitCode()
		if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			t.exitCode = 128 + int(status.Signal())
		}
		close(t.exited)
	}()
	release, err := watchGroup(t.leader)
	if err != nil {
		t.end()
		return nil, err
	}
	t.release = release
	return t, nil
}

// end asks every member to stop, kills those that do not, and waits.
func (t *tree) end() {
	t.ending.Do(func() {
		members := t.members(nil)
		t.signal(members, syscall.SIGTERM)
		for started := time.Now(); (len(members) > 0 || !t.hasExited()) && time.Since(started) < 2*graceTime; {
			time.Sleep(5*time.Millisecond + time.Since(started)/8)
			if members = t.members(members); time.Since(started) > graceTime {
				t.signal(members, syscall.SIGKILL)
			}
		}
		<-t.exited
		t.release()
	})
}

func (t *tree) signal(members []int, signal syscall.Signal) {
	// A process that has gone in the meantime needs no signal.
	if !t.hasExited() && !slices.Contains(members, t.leader) {
		_ = syscall.Kill(-t.leader, signal)
	}
	for _, pid := range members {
		_ = syscall.Kill(pid, signal)
	}
}

func (t *tree) hasExited() bool {
	select {
	case <-t.exited:
		return true
	default:
		return false
	}
}

// members lists the living members. Those in known stay members even when the
// parent that tied them to the tree has died.
func (t *tree) members(known []int) []int {
	exited := t.hasExited()
	table := processTable(t.marker, t.user)
	idReused := exited && slices.ContainsFunc(table, func(p osProcess) bool { return p.pid == t.leader })
	var members []int
	children := map[int][]int{}
	for _, p := range table {
		if p.marked || (p.session == t.leader && !idReused) || slices.Contains(known, p.pid) {
			members = append(members, p.pid)
		} else {
			children[p.parent] = append(children[p.parent], p.pid)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i]]...)
	}
	return members
}
