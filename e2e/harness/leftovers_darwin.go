package harness

import (
	"os/exec"
	"strconv"
	"strings"
)

// processesIn finds the processes that work inside home.
func processesIn(home string) []Running {
	var found []Running
	pids, _ := exec.Command("lsof", "-t", "-a", "-d", "cwd", "+D", home).Output()
	for field := range strings.FieldsSeq(string(pids)) {
		if command, err := exec.Command("ps", "-ww", "-o", "command=", "-p", field).Output(); err == nil {
			pid, _ := strconv.Atoi(field)
			found = append(found, Running{pid, strings.TrimSpace(string(command))})
		}
	}
	return found
}

// processesAtRoot finds nothing, as lsof cannot tell whose they are. They end by themselves.
func processesAtRoot(string) []Running { return nil }
