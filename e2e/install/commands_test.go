package install_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
)

func TestEveryCommandIsInstalledAndExplainsItself(t *testing.T) {
	home := harness.NewHome(t)
	home.MustRun(t, releaseInstaller(t), "--no-apply")
	sources, err := os.ReadDir(filepath.Join(harness.Root(t), "cmd"))
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"cloudcli-start"}
	for _, source := range sources {
		names = append(names, source.Name())
	}
	for _, name := range names {
		wantText(t, home.MustRun(t, name, "--version"), name+" "+releaseVersion)
		wantExamples(t, home, name)
	}
}

var subcommandList = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)

// wantExamples looks for an example in the help of a command and of all those below it.
func wantExamples(t *testing.T, home *harness.Home, name string, path ...string) {
	t.Helper()
	help := home.MustRun(t, name, slices.Concat(path, []string{"--help"})...)
	if _, examples, _ := strings.Cut(help, "Example"); !strings.Contains(strings.Split(examples, "\n\n")[0], name) {
		t.Errorf("%s %q has no example in:\n%s", name, path, help)
	}
	for _, list := range subcommandList.FindAllStringSubmatch(help, 1) {
		for line := range strings.Lines(list[1]) {
			if word := strings.Fields(line)[0]; word != "help" {
				wantExamples(t, home, name, slices.Concat(path, []string{word})...)
			}
		}
	}
}

func TestDryRunsAndUninstallLeaveNoTrace(t *testing.T) {
	home, _ := newHome(t)
	unchanged := func(before map[string]string, after string) {
		t.Helper()
		if diff := cmp.Diff(before, checksums(t, home.Dir)); diff != "" {
			t.Errorf("after %s:\n%s", after, diff)
		}
	}
	fresh := checksums(t, home.Dir)
	wantText(t, home.MustRun(t, releaseInstaller(t), "--dry-run", "--start"), "write   ~/bin/cloudcli-start", "dry run")
	unchanged(fresh, "a dry install")

	stock := checksums(t, home.Package())
	home.MustRun(t, releaseInstaller(t), "--no-apply")
	if !cmp.Equal(stock, checksums(t, home.Package())) {
		t.Error("--no-apply changed CloudCLI")
	}
	wantText(t, home.MustRun(t, "cloudcli-kit", "units"), "cloudcli-hub", "Nothing has been enabled")

	installed := checksums(t, home.Dir)
	wantText(t, home.MustRun(t, "cloudcli-kit", "uninstall", "--dry-run", "--purge"), "restore ~/.npm-global", "remove  ~/bin/cloudcli-kit")
	unchanged(installed, "a dry uninstall")
	wantText(t, home.MustRun(t, "cloudcli-kit", "uninstall"), "HOST=127.0.0.1 '"+home.Path(".npm-global", "bin", "cloudcli"))
	unchanged(fresh, "uninstall")
}

func TestFlagsLeavePartsOutAndForceTheStylesheet(t *testing.T) {
	home, _ := newHome(t)
	home.Write(t, ".config/cloudcli/ide-theme.css", ":root { --primary: 10 80% 40%; }\n")
	output := home.MustRun(t, releaseInstaller(t), "--no-cost", "--no-slack", "--no-panel", "--no-handover", "--no-record")
	wantText(t, output, "keep    ~/.config/cloudcli/ide-theme.css")
	for _, path := range []string{"bin/cloudcli-cost", "bin/cloudcli-slack-report", "bin/cloudcli-panel", ".claude/skills", ".claude-code-ui"} {
		if _, err := os.Stat(home.Path(path)); err == nil {
			t.Errorf("%s is there", path)
		}
	}
	wantText(t, home.MustRun(t, "cloudcli-kit", "doctor"), "without cost, slack, panel")
	wantText(t, home.MustRun(t, releaseInstaller(t), "--force", "--no-apply"), "copy    ~/.config/cloudcli/ide-theme.css.2")
}

func TestDoctorSaysWhatToDo(t *testing.T) {
	home, _ := newHome(t)
	home.MustRun(t, releaseInstaller(t))
	report := gjson.Parse(home.MustRun(t, "cloudcli-kit", "doctor", "--json"))
	for _, name := range []string{"install", "node", "claude", "cloudcli", "patches", "model menu", "panel plugin", "hub", "units"} {
		if check := report.Get(`checks.#(name=="` + name + `")`); !check.Exists() || check.Get("status").Str == "warn" {
			t.Errorf("the check %q is %s", name, check.Raw)
		}
	}

	const secret = "marked-secret"
	home.Write(t, ".config/cloudcli/options", "SLACK_WEBHOOK_URL="+secret+"\n")
	if report := home.MustRun(t, "cloudcli-kit", "doctor"); !strings.Contains(report, "does not read SLACK_WEBHOOK_URL") || strings.Contains(report, secret) {
		t.Errorf("a misspelt setting gave:\n%s", report)
	}

	os.Remove(home.Path("bin", "cloudcli-worktrees"))
	home.MustRun(t, "chmod", "go+r", home.Write(t, ".config/cloudcli/options", "LITELLM_TOKEN "+secret+"\n"))
	result := home.Run(t, "cloudcli-kit", "doctor")
	wantText(t, result.Stdout, "line 1 is not KEY=value", "cloudcli-worktrees: no such file", "install.sh again", "chmod go-rwx")
	if result.Code != 1 || strings.Contains(result.Stdout+result.Stderr, secret) {
		t.Errorf("want exit 1 and no secret, got %+v", result)
	}
}

func TestDoctorPinsTheModelThatClaudeThenAsksFor(t *testing.T) {
	home, api := newHome(t)
	api.SetModels("claude-opus-4-6", "claude-sonnet-4-6")
	const mine = "{\n    \"cleanupPeriodDays\": 90\n}\n"
	home.Write(t, ".claude/settings.json", mine)
	home.MustRun(t, releaseInstaller(t), "--no-apply", "--no-panel")

	const offer = "doctor --pin-models"
	wantText(t, home.MustRun(t, "cloudcli-kit", "doctor"), offer, "claude-opus-4-6")
	home.MustRun(t, "cloudcli-kit", "doctor", "--pin-models")
	if report := home.MustRun(t, "cloudcli-kit", "doctor"); strings.Contains(report, offer) {
		t.Errorf("the pin is offered again:\n%s", report)
	}

	api.Script("which-model")
	home.MustRun(t, "claude", "-p", "--model", "opus", "which-model")
	if got := api.WaitStep(t, "which-model", 0).Model; got != "claude-opus-4-6" {
		t.Errorf("claude asked for %s", got)
	}
	home.MustRun(t, "cloudcli-kit", "uninstall")
	if got := home.Read(t, ".claude/settings.json"); got != mine {
		t.Errorf("uninstall left %q", got)
	}
}

func TestExitCodes(t *testing.T) {
	home := harness.NewHome(t)
	home.MustRun(t, "cp", filepath.Join(release(t), "bin", "cloudcli-kit"), ".")
	for args, want := range map[string]int{
		"install": 2, "install --start --no-apply": 2, "units nonesuch": 2, "units": 3, "doctor": 1, "uninstall": 0,
	} {
		if got := home.Run(t, "./cloudcli-kit", strings.Fields(args)...); got.Code != want || got.Stdout+got.Stderr == "" {
			t.Errorf("%s: want exit %d and a message, got %+v", args, want, got)
		}
	}
}
