package helper

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
)

// trees are the server's claude processes, by their marks.
type trees map[string]watched

type watched struct {
	*procs.Tree
	stop context.CancelFunc
}

// treeOf spares a daemon, and all that it runs, which may be another claude.
func treeOf(mark string) *procs.Tree {
	return &procs.Tree{Mark: mark, Spares: func(p procs.Process) bool {
		_, parentIsMarked := procs.Process{PID: p.Parent}.Mark(mark)
		return parentIsMarked || !isCLIOrItsShell(p)
	}}
}

// Each shell of the CLI leads a group, and loads a file from that folder. Its subshells have the same command line.
func isCLIOrItsShell(p procs.Process) bool {
	command := strings.Join(p.Args(), " ")
	return strings.Contains(command, "--permission-prompt-tool") || p.Group == p.PID && strings.Contains(command, "/shell-snapshots/")
}

func (t trees) watch(ctx context.Context, mark string) {
	ctx, stop := context.WithCancel(ctx)
	t[mark] = watched{treeOf(mark), stop}
	go t[mark].Watch(ctx)
}

// take stops watching a tree, and returns it.
func (t trees) take(mark string) *procs.Tree {
	tree, ok := t[mark]
	if !ok {
		return treeOf(mark)
	}
	delete(t, mark)
	tree.stop()
	return tree.Tree
}

// killOrphans kills what servers that have gone left running, and returns the pids of the others that run a CLI.
// After scope, a mark has its server's pid and a dot.
func killOrphans(scope string) (live []int) {
	var servers []int
	for _, p := range procs.All() {
		rest, _ := p.Mark(scope)
		pid, _, _ := strings.Cut(rest, ".")
		server, err := strconv.Atoi(pid)
		if err != nil {
			continue
		}
		// In a container, each server in turn can have the same pid.
		if p.Parent == server && server != os.Getppid() {
			live = append(live, server)
		}
		servers = append(servers, server)
	}
	slices.Sort(servers)
	for _, server := range slices.Compact(servers) {
		if !slices.Contains(live, server) {
			treeOf(scope + strconv.Itoa(server) + ".").End(0)
		}
	}
	return live
}
