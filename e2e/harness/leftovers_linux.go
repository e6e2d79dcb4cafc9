package harness

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// processesIn finds the processes that work inside home and have it as their
// HOME, which leaves out the shell of someone who is looking around in it.
func processesIn(home string) []Running {
	var found []Running
	procs, _ := filepath.Glob("/proc/[0-9]*")
	for _, proc := range procs {
		if cwd, _ := os.Readlink(proc + "/cwd"); !strings.HasPrefix(cwd+"/", home+"/") {
			continue
		}
		if slices.Contains(nulSeparated(proc+"/environ"), "HOME="+home) {
			pid, _ := strconv.Atoi(filepath.Base(proc))
			found = append(found, Running{pid, strings.Join(nulSeparated(proc+"/cmdline"), " ")})
		}
	}
	return found
}

func nulSeparated(path string) []string {
	data, _ := os.ReadFile(path)
	return strings.Split(strings.TrimRight(string(data), "\x00"), "\x00")
}
