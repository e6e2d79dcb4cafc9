package qwen

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"github.com/tidwall/sjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

const (
	defaultsVariable = "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
	maxDefaults      = 1 << 20
)

// guardedTools run commands or write files. qwen's own plan mode lets through whatever the user's rules allow.
var guardedTools = []string{
	"run_shell_command", "monitor", "write_file", "edit", "notebook_edit", "image_gen", "enter_worktree", "exit_worktree",
}

// systemDefaults is the path of qwen's lowest layer of settings, which few machines have.
func systemDefaults(getenv func(string) string) string {
	settings := "/etc/qwen-code/settings.json"
	if runtime.GOOS == "darwin" {
		settings = "/Library/Application Support/QwenCode/settings.json"
	}
	settings = cmp.Or(getenv("QWEN_CODE_SYSTEM_SETTINGS_PATH"), settings)
	return cmp.Or(getenv(defaultsVariable), filepath.Join(filepath.Dir(settings), "system-defaults.json"))
}

// A gate is a temporary folder. It has a copy of the system defaults with one
// more hook, which blocks the guarded tools unless the file "open" is there too.
// A deny rule would outlast the plan's approval, and refusing an ask rule ends the turn.
type gate struct {
	dir string
	// With qwen's hooks off, the process has those tools or lacks them from its start to its end.
	hooksOff, excluded bool
}

func newGate(defaultsPath string) (*gate, error) {
	defaults, err := textfile.ReadFile(defaultsPath, maxDefaults)
	if errors.Is(err, fs.ErrNotExist) {
		defaults, err = []byte("{}"), nil
	}
	if err != nil {
		return nil, err
	}
	if defaults = pretty.Spec(defaults); !gjson.ValidBytes(defaults) { // qwen allows comments
		return nil, fmt.Errorf("%s is not valid JSON", defaultsPath)
	}
	dir, err := os.MkdirTemp("", "cloudcli-hub-qwen-")
	if err != nil {
		return nil, err
	}
	g := &gate{dir: dir}
	if defaults, err = sjson.SetBytes(defaults, "hooks.PreToolUse.-1", g.hook()); err == nil {
		err = os.WriteFile(g.settings(), defaults, 0o600)
	}
	if err != nil {
		g.Close()
	}
	return g, err
}

// hookScript reads the call on its standard input. A sub-agent passes, unless it is to have a worktree.
const hookScript = `test -e "$GATE_OPEN" && exit 0
case $(cat) in *'"isolation":"worktree"'*) ;; *'"tool_name":"agent"'*) exit 0 ;; esac
echo "$GATE_REFUSAL" >&2; exit 2`

func (g *gate) hook() any {
	type object = map[string]any
	return object{"matcher": "^(agent|" + strings.Join(guardedTools, "|") + ")$", "hooks": []object{{
		"type": "command", "name": "cloudcli-hub plan mode", "command": hookScript,
		"env": object{"GATE_OPEN": g.flag(), "GATE_REFUSAL": agent.PlanRefusal},
	}}}
}

func (g *gate) settings() string { return filepath.Join(g.dir, "system-defaults.json") }

func (g *gate) flag() string { return filepath.Join(g.dir, "open") }

func (g *gate) Env() []string { return []string{defaultsVariable + "=" + g.settings()} }

func (g *gate) Fit(ask func(method string) gjson.Result, shut bool) (flags []string) {
	g.hooksOff = ask("qwen/status/workspace/hooks").Get("disabled").Bool()
	if g.excluded = g.hooksOff && shut; g.excluded {
		return []string{"--exclude-tools=" + strings.Join(guardedTools, ",")}
	}
	return nil
}

func (g *gate) Shut(shut bool) error {
	switch {
	case g.excluded && !shut:
		return errors.New("qwen's hooks are off (disableAllHooks), so it can edit and run commands only from your next message")
	case g.hooksOff && !g.excluded && shut:
		return errors.New("qwen's hooks are off (disableAllHooks), so it cannot enter plan mode midway and was stopped. Send a message to go on in plan mode")
	case shut:
		return os.RemoveAll(g.flag())
	}
	return os.WriteFile(g.flag(), nil, 0o600)
}

func (g *gate) Close() { os.RemoveAll(g.dir) }
