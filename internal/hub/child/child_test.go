package child

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
)

func start(t *testing.T, l *Launcher, script string) *Child {
	c, err := l.Start(t.TempDir(), "sh", "-c", script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Stop(nil) })
	return c
}

// announced is the process whose PID the child prints next.
func announced(t *testing.T, c *Child) procs.Process {
	pid, _ := strconv.Atoi(<-c.Lines)
	p, ok := procs.Find(pid)
	if !ok {
		t.Fatalf("no process %d", pid)
	}
	return p
}

const daemon = `(sh -c 'echo $$; exec sleep 600 >/dev/null 2>&1' &); `

func TestStopEndsTheWholeTurnAndNoOther(t *testing.T) {
	t.Parallel()
	l := NewLauncher(t.TempDir(), os.Environ())
	other := announced(t, start(t, l, "echo $$; read line"))
	c := start(t, l, daemon+`trap "" TERM; env -i sh -c 'echo $$; exec sleep 600'`)
	first, second := announced(t, c), announced(t, c)
	c.Stop(nil)
	if first.Alive() || second.Alive() || !other.Alive() {
		t.Errorf("alive: %v, %v; the other turn: %v", first.Alive(), second.Alive(), other.Alive())
	}
}

func TestStopEndsAnUnmarkedProcessThatItsParentLeavesBehind(t *testing.T) {
	t.Parallel()
	c := start(t, NewLauncher(t.TempDir(), os.Environ()), `env -i sh -c 'echo $$; exec sleep 600 >/dev/null 2>&1' & read farewell`)
	orphan := announced(t, c)
	if c.Stop("farewell"); orphan.Alive() {
		_ = syscall.Kill(orphan.PID, syscall.SIGKILL)
		t.Error("it outlived Stop")
	}
}

func TestSweepEndsOnlyWhatBearsThisFoldersMark(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := start(t, NewLauncher(dir, os.Environ()), daemon)
	own := announced(t, c)
	if c.Close(); !own.Alive() {
		t.Error("Close ended a daemon")
	}
	anotherHubs := announced(t, start(t, NewLauncher(t.TempDir(), os.Environ()), daemon))
	lookalike := exec.Command("sleep", "600")
	if err := lookalike.Start(); err != nil {
		t.Fatal(err)
	}
	defer lookalike.Process.Kill()

	NewLauncher(dir, nil).Sweep()
	if _, spared := procs.Find(lookalike.Process.Pid); own.Alive() || !anotherHubs.Alive() || !spared {
		t.Errorf("alive: own %v, another hub's %v, a lookalike %v", own.Alive(), anotherHubs.Alive(), spared)
	}
}

func TestSecretsAreWithheld(t *testing.T) {
	l := NewLauncher(t.TempDir(), []string{"ANTHROPIC_API_KEY=a", "PORT=c", "DATA_DIR=e", "KEPT=d"})
	if got := <-start(t, l, `echo "$ANTHROPIC_API_KEY$PORT$DATA_DIR$KEPT"`).Lines; got != "d" {
		t.Errorf("the child sees %q", got)
	}
}

func TestFailureQuotesStandardError(t *testing.T) {
	c := start(t, NewLauncher(t.TempDir(), nil), "echo 'not signed in' >&2; exit 3")
	<-c.Lines
	if got := c.Failure().Error(); got != "sh ended early (exit status 3)\nnot signed in" {
		t.Error(got)
	}
}

func TestReadLines(t *testing.T) {
	long := strings.Repeat("x", 600_000)
	got := slices.Collect(ReadLines(strings.NewReader("a\r\n\n" + long + "\n" + strings.Repeat("y", MaxLine+1) + "\nlast")))
	if len(got) != 4 || got[0] != "a" || got[1] != long || !strings.HasPrefix(got[2], "(a frame of over 32 MiB") || got[3] != "last" {
		t.Errorf("%.60q", got)
	}
}
