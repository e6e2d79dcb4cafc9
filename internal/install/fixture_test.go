package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

const themePath = ".config/cloudcli/ide-theme.css"

// A machine is an empty home, and a folder of stand-ins for the built commands.
type machine struct {
	*testing.T
	s          *settings.Settings
	home, from string
}

func newMachine(t *testing.T, environ ...string) *machine {
	t.Parallel()
	m := &machine{T: t, home: filepath.Join(t.TempDir(), "my home"), from: t.TempDir()}
	m.check(os.Mkdir(m.home, 0o755))
	m.s = settings.FromEnviron(append([]string{"HOME=" + m.home, "PATH=" + m.path("bin")}, environ...))
	m.build("first build")
	return m
}

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) build(contents string) {
	for _, component := range chosen(nil) {
		for _, name := range component.commands {
			m.check(os.WriteFile(filepath.Join(m.from, name), []byte(contents), 0o755))
		}
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.home, name) }

func (m *machine) write(name, text string) {
	m.Helper()
	m.check(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	m.check(os.WriteFile(m.path(name), []byte(text), 0o644))
}

// tree maps each path in the home to the file's text, or to "/" for a folder.
func (m *machine) tree() map[string]string {
	tree := map[string]string{}
	m.check(fs.WalkDir(os.DirFS(m.home), ".", func(name string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(m.path(name)); err == nil && !entry.IsDir() {
			tree[name] = string(data)
		} else if name != "." {
			tree[name] = "/"
		}
		return err
	}))
	return tree
}

// want checks the text of the one file that matches a pattern. "" wants no file.
func (m *machine) want(pattern, text string) {
	m.Helper()
	var got []string
	for name, contents := range m.tree() {
		if matched, _ := filepath.Match(pattern, name); matched {
			got = append(got, contents)
		}
	}
	if strings.Join(got, "\n--and--\n") != text {
		m.Errorf("%s holds %.200q, want %.200q", pattern, got, text)
	}
}

func (m *machine) apply(changes *Changes, err error) *Changes {
	m.Helper()
	m.check(err)
	m.check(changes.Apply(m.Context(), func(Step) {}))
	return changes
}

func (m *machine) install(options InstallOptions) *Changes {
	m.Helper()
	options.From = m.from
	return m.apply(ToInstall(m.s, options))
}

func (m *machine) uninstall(purge bool) *Changes {
	m.Helper()
	return m.apply(ToUninstall(m.s, "linux", purge))
}
