package qwen

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheGateKeepsTheMachinesOwnDefaults(t *testing.T) {
	dir := t.TempDir()
	own := `{ // by the administrator
		"permissions": {"deny": ["WebFetch"]}, "hooks": {"PreToolUse": [{"matcher": "edit"}]}}`
	if err := os.WriteFile(filepath.Join(dir, "system-defaults.json"), []byte(own), 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"QWEN_CODE_SYSTEM_SETTINGS_PATH": filepath.Join(dir, "settings.json")}
	g, err := newGate(systemDefaults(func(name string) string { return env[name] }))
	if err != nil {
		t.Fatal(err)
	}
	_, path, _ := strings.Cut(g.Env()[0], "=")
	copied, _ := os.ReadFile(path)
	got := gjson.GetBytes(copied, "[permissions.deny.0,hooks.PreToolUse.#.matcher]").Raw
	if got != `["WebFetch",["edit","^(agent|`+strings.Join(guardedTools, "|")+`)$"]]` {
		t.Errorf("qwen gets %s", copied)
	}
	g.Close()
	if _, err := os.Stat(g.dir); err == nil {
		t.Error("the gate's folder is left")
	}
}

func TestTheShutGateLetsOnlyAPlainSubAgentThrough(t *testing.T) {
	for call, want := range map[string]int{
		`{"tool_name":"agent","tool_input":{"prompt":"Look"}}`:                            0,
		`{"tool_name":"agent","tool_input":{"isolation":"worktree"}}`:                     2,
		`{"tool_name":"write_file","tool_input":{"content":"{\"tool_name\":\"agent\"}"}}`: 2,
	} {
		hook := exec.Command("sh", "-c", hookScript)
		hook.Stdin = strings.NewReader(call)
		if err := hook.Run(); hook.ProcessState.ExitCode() != want {
			t.Errorf("%s: %v, want the status %d", call, err, want)
		}
	}
}

func TestWithHooksOffAChangeOfModeSaysWhatItCannotDo(t *testing.T) {
	for startsShut, want := range map[bool]string{true: "next message", false: "was stopped"} {
		g := &gate{dir: t.TempDir()}
		flags := g.Fit(func(string) gjson.Result { return gjson.Parse(`{"disabled":true}`) }, startsShut)
		if err := g.Shut(startsShut); err != nil || (flags != nil) != startsShut {
			t.Errorf("starting shut %v: %q, %v", startsShut, flags, err)
		}
		if err := g.Shut(!startsShut); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("starting shut %v, a change gives %v", startsShut, err)
		}
	}
}
