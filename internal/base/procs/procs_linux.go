package procs

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Find looks up one process.
func Find(pid int) (Process, bool) {
	stat, err := os.ReadFile(procFile(pid, "stat"))
	if err != nil {
		return Process{}, false
	}
	// The fields follow the command's name, which can itself hold spaces and brackets.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	const state, parent, group, start = 0, 1, 2, 19
	if len(fields) <= start || fields[state] == "Z" {
		return Process{}, false
	}
	p := Process{PID: pid}
	p.Parent, _ = strconv.Atoi(fields[parent])
	p.Group, _ = strconv.Atoi(fields[group])
	p.Start, _ = strconv.ParseUint(fields[start], 10, 64)
	return p, true
}

// All lists every process that this user can see.
func All() []Process {
	entries, _ := os.ReadDir("/proc")
	var all []Process
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if p, ok := Find(pid); ok {
				all = append(all, p)
			}
		}
	}
	return all
}

// Args is the process's command line, or nil.
func (p Process) Args() []string { return nulSeparated(procFile(p.PID, "cmdline")) }

// Environ is the environment that the process started with; nil for another user's.
func (p Process) Environ() []string { return nulSeparated(procFile(p.PID, "environ")) }

// Dir is the process's working directory, or "".
func (p Process) Dir() string {
	dir, _ := os.Readlink(procFile(p.PID, "cwd"))
	return dir
}

func procFile(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func nulSeparated(path string) []string {
	data, _ := os.ReadFile(path)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
}

func wallClock(ticks uint64) time.Time {
	const tick = time.Second / 100 // USER_HZ
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) // fails only for an unknown clock
	return time.Now().Add(time.Duration(ticks)*tick - time.Duration(uptime.Nano()))
}
