package qwen

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"github.com/tidwall/sjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/textfile"
)

const (
	defaultsVariable = "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
	maxDefaults      = 1 << 20
)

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
// more hook, which blocks every command unless the file "open" is there too.
// A deny rule would outlast the plan's approval, and refusing an ask rule ends the turn.
type gate struct{ dir string }

func newGate(defaultsPath string) (gate, error) {
	defaults, err := textfile.ReadFile(defaultsPath, maxDefaults)
	if errors.Is(err, fs.ErrNotExist) {
		defaults, err = []byte("{}"), nil
	}
	if err != nil {
		return gate{}, err
	}
	if defaults = pretty.Spec(defaults); !gjson.ValidBytes(defaults) { // qwen allows comments
		return gate{}, fmt.Errorf("%s is not valid JSON", defaultsPath)
	}
	dir, err := os.MkdirTemp("", "cloudcli-hub-qwen-")
	if err != nil {
		return gate{}, err
	}
	g := gate{dir}
	if defaults, err = sjson.SetBytes(defaults, "hooks.PreToolUse.-1", g.hook()); err == nil {
		err = os.WriteFile(g.settings(), defaults, 0o600)
	}
	if err != nil {
		g.Close()
	}
	return g, err
}

func (g gate) hook() any {
	type object = map[string]any
	return object{"matcher": "^(run_shell_command|monitor)$", "hooks": []object{{
		"type": "command", "name": "cloudcli-hub plan mode",
		"command": `test -e "$GATE_OPEN" || { echo "$GATE_REFUSAL" >&2; exit 2; }`,
		"env":     object{"GATE_OPEN": g.flag(), "GATE_REFUSAL": agent.PlanRefusal},
	}}}
}

func (g gate) settings() string { return filepath.Join(g.dir, "system-defaults.json") }

func (g gate) flag() string { return filepath.Join(g.dir, "open") }

func (g gate) Env() []string { return []string{defaultsVariable + "=" + g.settings()} }

func (g gate) Shut(shut bool) error {
	if shut {
		return os.RemoveAll(g.flag())
	}
	return os.WriteFile(g.flag(), nil, 0o600)
}

func (g gate) Close() { os.RemoveAll(g.dir) }
