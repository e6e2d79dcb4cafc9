package harness

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

// A Home is a throwaway home folder and the environment of the programs that run in it.
type Home struct {
	Dir     string
	Project string            // an empty folder in Dir, where commands start
	Env     map[string]string // all that a program sees; change it freely
}

// NewHome makes a home. When t ends, whatever still runs in it is killed and it is removed.
func NewHome(t testing.TB) *Home { t.Helper(); return NewHomeNamed(t, "home") }

// NewHomeNamed is NewHome with a folder name of the test's choosing, such as one with spaces.
func NewHomeNamed(t testing.TB, name string) *Home {
	t.Helper()
	// CloudCLI refuses projects under /tmp.
	base, err := os.MkdirTemp("/var/tmp", "e2e-")
	must(t, err)
	base, err = filepath.EvalSymlinks(base)
	must(t, err)

	h := &Home{Dir: filepath.Join(base, name)}
	h.Project = h.Path("project")
	t.Cleanup(func() {
		h.killProcesses(t)
		// A write that was under way at the kill can still land.
		if !poll(10*time.Second, func() bool { return os.RemoveAll(base) == nil }) {
			t.Errorf("remove the home: %v", os.RemoveAll(base))
		}
	})
	tmp := filepath.Join(base, "tmp")
	for _, dir := range []string{h.Project, tmp} {
		must(t, os.MkdirAll(dir, 0o755))
	}
	h.Env = map[string]string{
		"HOME":        h.Dir,
		"PATH":        h.Path("bin") + ":" + filepath.Dir(Need(t, "node")) + ":/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
		"TMPDIR":      tmp,
		"TMUX_TMPDIR": tmp,
		"SHELL":       "/bin/bash",
		"LANG":        "C.UTF-8",
		"TZ":          "UTC",

		"GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME":     "test",
		"GIT_AUTHOR_EMAIL":    "test@example.invalid",
		"GIT_COMMITTER_NAME":  "test",
		"GIT_COMMITTER_EMAIL": "test@example.invalid",

		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
		"DISABLE_AUTOUPDATER":                      "1",
		"KIMI_DISABLE_TELEMETRY":                   "1",
		"KIMI_CODE_NO_AUTO_UPDATE":                 "1",
		"NPM_CONFIG_OFFLINE":                       "true",
	}
	return h
}

// Path is a path inside the home. An absolute one is returned as it is.
func (h *Home) Path(elem ...string) string {
	if path := filepath.Join(elem...); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(h.Dir, filepath.Join(elem...))
}

// Environ is Env as for [exec.Cmd].
func (h *Home) Environ() []string {
	var environ []string
	for _, key := range slices.Sorted(maps.Keys(h.Env)) {
		environ = append(environ, key+"="+h.Env[key])
	}
	return environ
}

// PrependPath puts dir first on the home's PATH.
func (h *Home) PrependPath(dir string) { h.Env["PATH"] = dir + ":" + h.Env["PATH"] }

// Write saves a file, making its folders, and returns its path. A script is made executable.
func (h *Home) Write(t testing.TB, name, text string) string {
	t.Helper()
	path, mode := h.Path(name), os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), mode))
	return path
}

// Read is the text of a file that must exist.
func (h *Home) Read(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(h.Path(name))
	must(t, err)
	return string(data)
}

// Install builds the named commands of the kit and copies them to ~/bin, unless they are there.
func (h *Home) Install(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := os.Stat(h.Path("bin", name)); err != nil {
			copyInto(t, h.Path("bin"), Build(t, name))
		}
	}
}

// copyInto leaves the writing to cp: a program that this process had open for
// writing could not be run while a parallel test is forking.
func copyInto(t testing.TB, dir string, sources ...string) {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o755))
	if out, err := exec.Command("cp", slices.Concat([]string{"-Rp"}, sources, []string{dir})...).CombinedOutput(); err != nil {
		t.Fatalf("cp: %v\n%s", err, out)
	}
}

// UseClaude puts the pinned claude on PATH and points it at api, with a
// gateway's token, no onboarding and Project trusted.
func (h *Home) UseClaude(t testing.TB, api *mockapi.Server) {
	t.Helper()
	h.PrependPath(filepath.Join(Tool(t, pinned.Claude), "bin"))
	h.Env["ANTHROPIC_BASE_URL"] = api.URL
	h.Env["ANTHROPIC_AUTH_TOKEN"] = "mock-token"
	h.Env["CLAUDE_CODE_MAX_RETRIES"] = "1"
	state, err := json.Marshal(map[string]any{
		"hasCompletedOnboarding": true,
		"theme":                  "dark",
		"projects":               map[string]any{h.Project: map[string]any{"hasTrustDialogAccepted": true}},
	})
	must(t, err)
	h.Write(t, ".claude.json", string(state))
}

// UseSubscription, after UseClaude, signs claude in as on a plan, where it reports rate limits.
func (h *Home) UseSubscription() {
	delete(h.Env, "ANTHROPIC_AUTH_TOKEN")
	h.Env["CLAUDE_CODE_OAUTH_TOKEN"] = "mock-token"
}

// UseKimiAndQwen puts the pinned kimi and qwen on PATH, with the Node that they
// need. CloudCLI's native modules do not load in that Node.
func (h *Home) UseKimiAndQwen(t testing.TB) {
	t.Helper()
	h.PrependPath(filepath.Join(Tool(t, pinned.Node24), "bin"))
	h.PrependPath(filepath.Join(Tool(t, pinned.KimiAndQwen), "bin"))
}
