package procs

import (
	"encoding/binary"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Find looks up one process.
func Find(pid int) (Process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Process{}, false
	}
	return fromKernel(info)
}

// All lists every process that this user can see.
func All() []Process {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var all []Process
	for i := range infos {
		if p, ok := fromKernel(&infos[i]); ok {
			all = append(all, p)
		}
	}
	return all
}

func fromKernel(info *unix.KinfoProc) (Process, bool) {
	const zombie = 5
	start := uint64(info.Proc.P_starttime.Nano() / 1000)
	return Process{PID: int(info.Proc.P_pid), Parent: int(info.Eproc.Ppid), Group: int(info.Eproc.Pgid), Start: start}, info.Proc.P_stat != zombie
}

// Args is the process's command line, or nil.
func (p Process) Args() []string {
	args, _ := p.arguments()
	return args
}

// Environ is the environment that the process started with; nil for another user's.
func (p Process) Environ() []string {
	_, environ := p.arguments()
	return environ
}

// arguments decodes kern.procargs2: a count, the executable's path, the arguments, the environment.
func (p Process) arguments() (args, environ []string) {
	raw, err := unix.SysctlRaw("kern.procargs2", p.PID)
	if err != nil || len(raw) < 4 {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(int(binary.NativeEndian.Uint32(raw)), len(words))
	return words[:count], words[count:]
}

// Dir is the process's working directory, or "". Without cgo only lsof can tell.
func (p Process) Dir() string {
	out, _ := exec.Command("/usr/sbin/lsof", "-a", "-d", "cwd", "-Fn", "-p", strconv.Itoa(p.PID)).Output()
	_, dir, _ := strings.Cut(string(out), "\nn")
	return strings.TrimSuffix(dir, "\n")
}

func wallClock(micros uint64) time.Time { return time.UnixMicro(int64(micros)) }
