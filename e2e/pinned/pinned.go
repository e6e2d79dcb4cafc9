// Package pinned installs the real programs that the tests run, at fixed
// versions, into a cache that every checkout shares. Start with [Tool.Dir].
package pinned

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
)

// CloudCLIVersion is the release that every feature must work on.
const CloudCLIVersion = "1.37.3"

// CloudCLIPackage is where CloudCLI is inside an npm prefix.
const CloudCLIPackage = "lib/node_modules/" + cloudCLIName

const cloudCLIName = "@cloudcli-ai/cloudcli"

// A Tool is an npm prefix in the cache. Its programs are in bin.
type Tool struct {
	Name    string
	install func(dir string) error
}

var (
	CloudCLI = fromNPM("cloudcli-"+CloudCLIVersion, cloudCLIName+"@"+CloudCLIVersion)
	Claude   = fromNPM("claude-2.1.358", "@anthropic-ai/claude-code@2.1.358")
	CCUsage  = fromNPM("ccusage-20.0.24", "ccusage@20.0.24")

	// GeminiAndCodex are agents as a user adds them to the hub. codex-acp brings its own Codex.
	GeminiAndCodex = Tool{"gemini-0.72.0-codex-acp-2.14.1", func(dir string) error {
		return npmInstall(dir, nil, "--ignore-scripts", "@google/gemini-cli@0.72.0", "@agentclientprotocol/codex-acp@2.14.1")
	}}

	// OpenCode has only the program itself, which npm's usual package installs twice and links by a script.
	OpenCode = Tool{"opencode-1.19.5", func(dir string) error {
		name := "opencode-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
		if err := npmInstall(dir, nil, "--ignore-scripts", name+"@1.19.5"); err != nil {
			return err
		}
		return os.Symlink(filepath.Join("lib", "node_modules", name, "bin"), filepath.Join(dir, "bin"))
	}}

	// Node24 is for KimiAndQwen and codex-acp, which do not run on Node 20.
	Node24      = Tool{"node-24", installNode24}
	KimiAndQwen = Tool{"kimi-2.11.1-qwen-0.24.4", installKimiAndQwen}
)

// OlderCloudCLI is the package of another release, without its node_modules:
// those of CloudCLI serve it, which saves minutes.
func OlderCloudCLI(version string) Tool {
	return Tool{"cloudcli-package-" + version, func(dir string) error {
		pkg := filepath.Join(dir, CloudCLIPackage)
		if err := os.MkdirAll(pkg, 0o755); err != nil {
			return err
		}
		if err := run(dir, nil, "npm", "pack", cloudCLIName+"@"+version); err != nil {
			return err
		}
		return run(dir, nil, "tar", "-xzf", "cloudcli-ai-cloudcli-"+version+".tgz", "--strip-components=1", "-C", pkg)
	}}
}

// CacheDir holds the tools. It can be deleted whenever no test is running.
func CacheDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "cloudcli-kit-e2e")
	return dir, os.MkdirAll(dir, 0o755)
}

// Dir is the tool's prefix. It installs the tool first if need be, or waits for
// the process that is installing it.
func (t Tool) Dir() (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, t.Name)
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Unlock()

	// A conda prefix cannot be moved, so a mark stands in for a rename.
	mark := filepath.Join(dir, ".installed")
	if _, err := os.Stat(mark); err == nil {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := t.install(dir); err != nil {
		return "", fmt.Errorf("install %s: %w", t.Name, err)
	}
	return dir, os.WriteFile(mark, nil, 0o644)
}

func fromNPM(name, spec string) Tool {
	return Tool{name, func(dir string) error { return npmInstall(dir, nil, spec) }}
}

func installNode24(dir string) error {
	if _, err := exec.LookPath("micromamba"); err != nil {
		return npmInstall(dir, nil, "node@24")
	}
	return run("", nil, "micromamba", "create", "--yes", "--quiet", "--prefix", dir,
		"--override-channels", "--channel", "conda-forge", "nodejs>=24.15,<25")
}

func installKimiAndQwen(dir string) error {
	node, err := Node24.Dir()
	if err != nil {
		return err
	}
	env := []string{"PATH=" + filepath.Join(node, "bin") + ":" + os.Getenv("PATH")}
	// Their install scripts look after a person's other installs, which a test must leave alone.
	return npmInstall(dir, env, "--ignore-scripts", "@moonshot-ai/kimi-code@2.11.1", "@qwen-code/qwen-code@0.24.4")
}

func npmInstall(prefix string, env []string, args ...string) error {
	return run("", env, "npm", append([]string{"install", "--global", "--no-audit", "--no-fund", "--prefix", prefix}, args...)...)
}

func run(dir string, env []string, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
