package shell

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// watcherScript reads a line if the gate releases it, and the end of its input
// if the gate has died.
const watcherScript = `read -r _ || { kill -TERM "-$1" && sleep "$2" && kill -KILL "-$1"; }`

// watchGroup ends a process group if the gate is killed before it calls release.
// SIGKILL runs none of the gate's code, so that takes another process.
func watchGroup(leader int) (release func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", watcherScript, "gauntlet-watcher", strconv.Itoa(leader), fmt.Sprint(graceTime.Seconds()))
	watcher.Dir, watcher.Env = "/", []string{"PATH=" + os.Getenv("PATH")}
	// A signal to the gate's own group must not reach it.
	watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start /bin/sh: %w", err)
	}
	return func() {
		// A watcher that has gone needs no release.
		_, _ = fmt.Fprintln(lifeline)
		_ = watcher.Wait()
	}, nil
}
