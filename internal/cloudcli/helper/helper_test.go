package helper

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
)

const cliFlag = "--permission-prompt-tool=stdio"

// The test's own binary stands for a CLI, as macOS would hide the environment of a shell.
func TestMain(m *testing.M) {
	if os.Getenv("HELPER_TEST_CHILD") == "" {
		os.Exit(m.Run())
	}
	if request := os.Getenv("HELPER_TEST_REQUEST"); request != "" {
		_ = Serve(context.Background(), strings.NewReader(request), os.Stdout)
		return
	}
	fmt.Println(os.Getpid())
	_, _ = fmt.Scanln()
}

func ask(t *testing.T, request string) gjson.Result {
	var out strings.Builder
	if err := Serve(t.Context(), strings.NewReader(request), &out); err != nil {
		t.Fatal(err)
	}
	return gjson.Parse(out.String())
}

// start runs a marked child under a shell with no mark. In the mark, "$$" is that shell.
func start(t *testing.T, mark, flag string) (child procs.Process, shell int) {
	cmd := exec.Command("/bin/sh", "-c", "HELPER_TEST_CHILD=1 "+mark+` "$0" "$FLAG"; exit`, os.Args[0])
	cmd.Env, cmd.SysProcAttr = []string{"FLAG=" + flag}, &syscall.SysProcAttr{Setsid: true}
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stdin.Close(); _ = cmd.Wait() })
	var pid int
	_, _ = fmt.Fscanln(bufio.NewReader(stdout), &pid)
	child, ok := procs.Find(pid)
	if !ok {
		t.Fatal("the child did not start")
	}
	return child, cmd.Process.Pid
}

func TestOnlyTheCLIOfAServerThatHasGoneIsAnOrphan(t *testing.T) {
	scope := "MARK=" + rand.Text() + "."
	orphan, _ := start(t, scope+"0.a", cliFlag)
	daemon, _ := start(t, scope+"0.a", "--daemon")
	elsewhere, _ := start(t, "MARK=another.0.a", cliFlag)
	attended, server := start(t, scope+"$$.a", cliFlag)

	live := ask(t, fmt.Sprintf(`{"id":1,"method":"killOrphans","mark":%q}`, scope)).Get("result").Raw
	if live != fmt.Sprintf("[%d]", server) || orphan.Alive() || !daemon.Alive() || !elsewhere.Alive() || !attended.Alive() {
		t.Errorf("live servers %s; alive: %v", live, []bool{orphan.Alive(), daemon.Alive(), elsewhere.Alive(), attended.Alive()})
	}
	if ask(t, fmt.Sprintf(`{"method":"kill","mark":"%s%d.a"}`, scope, server)); attended.Alive() {
		t.Error("it outlived a kill")
	}
}

func TestAServerThatAnAgentsShellStartedSparesThatShell(t *testing.T) {
	scope := "MARK=" + rand.Text() + "."
	shell := exec.Command("/bin/sh", "-c", `"$0" | /bin/cat; echo spared`, os.Args[0], "/shell-snapshots/")
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	shell.Env = []string{scope + "0.a", "HELPER_TEST_CHILD=1", fmt.Sprintf(`HELPER_TEST_REQUEST={"id":7,"method":"killOrphans","mark":%q}`, scope)}
	if out, err := shell.Output(); string(out) != `{"id":7,"result":null}`+"\nspared\n" {
		t.Errorf("%q, %v", out, err)
	}
}

func TestACLIWhoseCommandStartedThisServerIsAnOrphanUnlessADaemonRunsIt(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("a shell stands for the CLI, and macOS hides its environment")
	}
	for parent, survives := range map[string]bool{`exec "$@" $FLAG`: false, `"$@" $FLAG; exit`: true} {
		scope := "MARK=" + rand.Text() + "."
		request := fmt.Sprintf(`{"method":"killOrphans","mark":%q}`, scope)
		// With -m, the shell gives its command a group of its own, as the CLI does.
		cmd := exec.Command("/bin/sh", "-c", parent, "daemon", "/bin/bash", "-c", `set -m; "$0" >/dev/null; echo survived`, os.Args[0])
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		cmd.Env = []string{scope + "0.a", "FLAG=" + cliFlag, "HELPER_TEST_CHILD=1", "HELPER_TEST_REQUEST=" + request}
		if out, _ := cmd.Output(); (string(out) == "survived\n") != survives {
			t.Errorf("under %s: %q", parent, out)
		}
	}
}

func TestATranscriptIsFoundInAnyProject(t *testing.T) {
	home := t.TempDir()
	file := filepath.Join(home, "projects", "-moved", "one.jsonl")
	rows.Append(t, file, rows.Reply{})
	rows.Append(t, filepath.Join(home, "projects", "-first", "one", "subagents", "agent-1.jsonl"), rows.Reply{})
	for session, want := range map[string]string{"one": file, "two": "", "": ""} {
		if got := ask(t, fmt.Sprintf(`{"method":"transcript","claudeHome":%q,"session":%q}`, home, session)); got.Get("result").Str != want || got.Get("error").Exists() {
			t.Errorf("%q: %s", session, got)
		}
	}
	if got := ask(t, `{"id":3,"method":"newer"}`); got.Get("id").Int() != 3 || !got.Get("error").Exists() {
		t.Errorf("an unknown method: %s", got)
	}
}
