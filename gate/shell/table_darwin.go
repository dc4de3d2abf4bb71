package shell

import (
	"bytes"

	"golang.org/x/sys/unix"
)

// processTable lists the living processes.
func processTable(mark marker, _ *User) []osProcess {
	const zombie = 5
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []osProcess
	for _, row := range rows {
		pid := int(row.Proc.P_pid)
		session, err := unix.Getsid(pid)
		if err != nil || pid == 0 || row.Proc.P_stat == zombie {
			continue
		}
		argumentsAndEnviron, _ := unix.SysctlRaw("kern.procargs2", pid)
		marked := bytes.Contains(argumentsAndEnviron, []byte(mark.variable()))
		table = append(table, osProcess{pid: pid, parent: int(row.Eproc.Ppid), session: session, marked: marked})
	}
	return table
}
