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
	return processesOf(home, func(cwd string) bool { return strings.HasPrefix(cwd+"/", home+"/") })
}

// processesAtRoot finds the home's background helpers, which work in the root folder.
func processesAtRoot(home string) []Running {
	return processesOf(home, func(cwd string) bool { return cwd == "/" })
}

func processesOf(home string, worksIn func(cwd string) bool) []Running {
	var found []Running
	procs, _ := filepath.Glob("/proc/[0-9]*")
	for _, proc := range procs {
		if cwd, _ := os.Readlink(proc + "/cwd"); !worksIn(cwd) {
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
