package install_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// commitWorkingTree makes a repository of the checkout's files as they are now, committed or not.
const commitWorkingTree = `set -e
git init -q --bare "$2"
cd "$1"
export GIT_DIR="$2" GIT_WORK_TREE="$1"
git add --all
git commit -q -m "The working tree"`

func TestCloneServesAndIsUpdatedWhileItRuns(t *testing.T) {
	home, api := newHome(t)
	useGo(t, home)
	home.MustRun(t, "sh", "-c", commitWorkingTree, "sh", harness.Root(t), home.Path("origin.git"))
	home.MustRun(t, "git", "clone", "-q", "file://"+home.Path("origin.git"), home.Path("my clone"))
	home.Write(t, "go.work", "go 1.26.0\n") // of the user's other projects
	commit := strings.TrimSpace(home.MustRun(t, "git", "-C", home.Path("my clone"), "describe", "--always"))

	server := home.Serve(t, home.Path("my clone", "install.sh"), "--start").SignIn(t)
	wantPatched(t, server, true)
	wantText(t, home.MustRun(t, "cloudcli-usage", "--version"), commit)

	gate := mockapi.NewGate()
	api.Script("first-words", mockapi.Answer(mockapi.Hold(gate), mockapi.Text("Still here after the update.")))
	page := server.Open(t, harness.Desktop, "/session/"+server.NewSession(t, home.Project))
	page.Send("first-words")
	gate.Wait(t)

	wantText(t, home.MustRun(t, releaseInstaller(t)), "update  ~/bin/cloudcli-patch")
	wantText(t, home.MustRun(t, "cloudcli-usage", "--version"), releaseVersion)
	gate.Release()
	page.WaitText(".chat-message", "Still here after the update.")
	page.Reload()
	page.WaitFor(harness.Composer)
	wantPatched(t, server, true)

	const outdated = "is older than its patches"
	home.Write(t, ".config/cloudcli/ide-theme.css", ":root { --primary: #0d9488 }")
	if result := home.Run(t, "cloudcli-patch", "apply"); strings.Contains(result.Stderr, outdated) {
		t.Errorf("a new stylesheet needs no restart, but: %s", result.Stderr)
	}
	home.Write(t, ".config/cloudcli/options", "CLOUDCLI_STEER=0\nCLOUDCLI_PATCH_ONLY=1\n")
	wantText(t, home.Run(t, "cloudcli-start").Stderr, outdated)
	wantText(t, home.MustRun(t, "cloudcli-kit", "doctor"), outdated)
}

func TestCloneWithAnOldGoSaysWhichItNeeds(t *testing.T) {
	home := harness.NewHome(t)
	home.Write(t, "bin/go", "#!/bin/sh\necho 'invalid go version: must match format 1.23' >&2\nexit 1\n")
	result := home.Run(t, filepath.Join(harness.Root(t), "install.sh"))
	wantText(t, result.Stderr, "invalid go version", "It needs Go 1.", "release archive")
	if result.Code != 1 || result.Stdout != "" {
		t.Errorf("want exit 1 and nothing installed, got %+v", result)
	}
}

func TestArchiveNeedsNoGoAndSurvivesAnUpgrade(t *testing.T) {
	home, _ := newHome(t)
	home.Write(t, "bin/go", "#!/bin/sh\nexit 1\n")
	stock := checksums(t, home.Package())
	home.AddCloudCLIVersion(t, "1.37.2")

	server := home.Serve(t, releaseInstaller(t), "--start").SignIn(t)
	wantPatched(t, server, true)
	server.Stop()

	home.AddCloudCLI(t)
	server = home.Serve(t, "cloudcli-start").SignIn(t)
	wantPatched(t, server, true)
	wantText(t, server.Get(t, "/health").Raw, "1.37.3")
	server.Chat(t).Turn("hello")
	server.Stop()

	home.MustRun(t, "cloudcli-kit", "uninstall")
	if diff := cmp.Diff(stock, checksums(t, home.Package())); diff != "" {
		t.Errorf("CloudCLI is not restored:\n%s", diff)
	}
	if left, _ := filepath.Glob(home.Path("bin", "cloudcli*")); len(left) > 0 {
		t.Errorf("left %q", left)
	}
	wantPatched(t, home.StartStock(t), false)
}

func TestGoInstallThenKitInstall(t *testing.T) {
	home, _ := newHome(t)
	useGo(t, home)
	home.Env["GOBIN"], home.Env["CGO_ENABLED"] = home.Path("go", "bin"), "0"
	home.MustRun(t, "go", "-C", harness.Root(t), "install", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "./cmd/...")

	output := home.MustRun(t, home.Path("go", "bin", "cloudcli-kit"), "install", "--bin-dir", "~/my tools")
	wantText(t, output, "is not on PATH", "~/my tools/cloudcli-start", "anchors: 5/5 ok")
	wantPatched(t, home.Serve(t, home.Path("my tools", "cloudcli-start")), true)

	// Go's folder may come first on PATH.
	if result := home.Run(t, home.Path("go", "bin", "cloudcli-patch"), "apply"); result.Code != 0 || result.Stderr != "" {
		t.Errorf("Go's copy disturbed the running server: %+v", result)
	}
	wantText(t, home.Run(t, home.Path("go", "bin", "cloudcli-kit"), "doctor").Stdout, "features applied")
}

func TestDoctorAgreesWithALauncherInALinkedFolder(t *testing.T) {
	home, _ := newHome(t)
	home.MustRun(t, "mkdir", home.Path("dotfiles"))
	home.MustRun(t, "ln", "-s", home.Path("dotfiles"), home.Path("tools"))
	home.MustRun(t, "sh", releaseInstaller(t), "--bin-dir", "~/tools")
	wantText(t, home.Run(t, home.Path("tools", "cloudcli-kit"), "doctor").Stdout, "features applied")
}
