package procs

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestAChildIsSeenUntilItExits(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	cmd := exec.Command("sh", "-c", "echo up; read line")
	cmd.Dir, cmd.Env = dir, []string{"MARK=a b"}
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	before := time.Now()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	if _, err := stdout.Read(make([]byte, 3)); err != nil {
		t.Fatal(err)
	}

	p, ok := Find(cmd.Process.Pid)
	if !ok || p.Parent != os.Getpid() || !slices.Contains(All(), p) {
		t.Fatalf("Find = %+v, %v", p, ok)
	}
	if !slices.Equal(p.Args(), cmd.Args) || !slices.Contains(p.Environ(), "MARK=a b") || p.Dir() != dir {
		t.Errorf("args %q, environment %q, directory %q", p.Args(), p.Environ(), p.Dir())
	}
	if off := p.StartedAt().Sub(before).Abs(); off > time.Minute {
		t.Errorf("StartedAt is off by %v", off)
	}
	if reused := (Process{PID: p.PID, Start: p.Start - 1}); reused.Alive() || !p.Alive() {
		t.Error("Alive does not go by the start")
	}
	stdin.Close()
	_ = cmd.Wait() // read fails at the end of input
	if p.Alive() {
		t.Error("alive after exit")
	}
}
