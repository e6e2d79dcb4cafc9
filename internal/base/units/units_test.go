package units

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

const awkward = `it's "100%" $HOME & <a\b>`

func TestSystemdEscapes(t *testing.T) {
	s := settings.FromEnviron([]string{"HOME=/h", "SHELL=/bin/zsh", "CLOUDCLI_CONF=/" + awkward, "LITELLM_TOKEN=secret"})
	unit := string(Services[0].For("linux", s, "/"+awkward).Files[0].Data)
	for _, line := range []string{
		`ExecStart="/bin/zsh" "-l" "-c" "exec '/it'\\''s \"100%%\" $$HOME & <a\\b>/cloudcli-start'"`,
		`Environment="CLOUDCLI_CONF=/it's \"100%%\" $HOME & <a\\b>"`,
	} {
		if !strings.Contains(unit, line+"\n") || strings.Contains(unit, "secret") {
			t.Errorf("want no secret, and the line %s in:\n%s", line, unit)
		}
	}
}

func TestTheHubOutlivesAPanicAndAnAgentOutOfMemory(t *testing.T) {
	unit := string(Hub.For("linux", settings.FromEnviron([]string{"HOME=/h"}), "/bin").Files[0].Data)
	if strings.Contains(unit, "RestartPreventExitStatus") || !strings.Contains(unit, "\nOOMPolicy=continue\n") {
		t.Error(unit)
	}
}

func TestLaunchdRestartLoadsAnAgentThatIsNotLoaded(t *testing.T) {
	bin := t.TempDir()
	launchctl := "#!/bin/sh\necho $1; [ $1 != kickstart ] || [ -n \"$LOADED\" ]\n"
	if err := os.WriteFile(filepath.Join(bin, "launchctl"), []byte(launchctl), 0o755); err != nil {
		t.Fatal(err)
	}
	for loaded, want := range map[string]string{"1": "enable\nkickstart\n", "": "enable\nkickstart\nbootstrap\n"} {
		cmd := exec.Command("/bin/sh", "-c", Hub.For("darwin", settings.FromEnviron([]string{"HOME=/" + awkward}), "/bin").Restart)
		cmd.Env = []string{"PATH=" + bin + ":/usr/bin:/bin", "LOADED=" + loaded}
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != want {
			t.Errorf("loaded %q: got %q, %v", loaded, out, err)
		}
	}
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	s := settings.FromEnviron([]string{"HOME=/h", "CLOUDCLI_CONF=/" + awkward})
	args := []string{"verify", "--user"}
	for _, service := range Services {
		for _, file := range service.For("linux", s, "/"+awkward).Files {
			args = append(args, filepath.Join(dir, filepath.Base(file.Path)))
			if err := os.WriteFile(args[len(args)-1], file.Data, file.Mode); err != nil {
				t.Fatal(err)
			}
		}
	}
	cmd := exec.Command("systemd-analyze", args...)
	cmd.Env = []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + t.TempDir()}
	if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "cloudcli") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestPlistRunsTheCommandThroughTheLoginShell(t *testing.T) {
	home := t.TempDir()
	binDir := filepath.Join(home, awkward)
	os.Mkdir(binDir, 0o755)
	os.WriteFile(filepath.Join(home, ".profile"), []byte("export FROM=profile\n"), 0o644)
	os.WriteFile(filepath.Join(binDir, "cloudcli-cost"), []byte("#!/bin/sh\necho from $FROM\n"), 0o755)

	var plist struct {
		Keys      []string `xml:"dict>key"`
		Arguments []string `xml:"dict>array>string"`
		Interval  int      `xml:"dict>integer"`
	}
	file := Services[1].For("darwin", settings.FromEnviron([]string{"HOME=" + home}), binDir).Files[0]
	if err := xml.Unmarshal(file.Data, &plist); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(plist.Keys, "Disabled") || slices.Contains(plist.Keys, "KeepAlive") || plist.Interval != 300 {
		t.Errorf("got %+v", plist)
	}
	cmd := exec.Command(plist.Arguments[0], plist.Arguments[1:]...)
	cmd.Env = []string{"HOME=" + home}
	if out, err := cmd.Output(); err != nil || !strings.HasSuffix(string(out), "from profile\n") {
		t.Errorf("got %q, %v", out, err)
	}
}
