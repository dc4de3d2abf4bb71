package shell

import (
	"bytes"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// processTable lists the living processes that are no older than this one.
func processTable(mark marker, user *User) []osProcess {
	if user != nil {
		// In a container even root may read the environment of another user's
		// process only while it opens files as that user.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		openFilesAs(user.UID, user.GID)
		defer openFilesAs(os.Geteuid(), os.Getegid())
	}
	_, born, _ := readStat(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	var table []osProcess
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if process, started, alive := readStat(pid); alive && started >= born {
			process.marked = shows(pid, "environ", mark.variable()) || shows(pid, "limits", strconv.FormatUint(uint64(mark), 10))
			table = append(table, process)
		}
	}
	return table
}

func shows(pid int, file, text string) bool {
	content, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file) // One that has gone shows nothing.
	return bytes.Contains(content, []byte(text))
}

// openFilesAs acts on this thread alone. If it is refused, the table is only
// less complete.
func openFilesAs(uid, gid int) {
	_ = unix.Setfsgid(gid)
	_ = unix.Setfsuid(uid)
}

func readStat(pid int) (process osProcess, started int, alive bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The fields follow the program's name, which may hold any character.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	const state, parent, session, startTime = 0, 1, 3, 19
	if len(fields) <= startTime || fields[state] == "Z" {
		return osProcess{}, 0, false
	}
	number := func(field int) int {
		value, _ := strconv.Atoi(fields[field])
		return value
	}
	return osProcess{pid: pid, parent: number(parent), session: number(session)}, number(startTime), true
}
