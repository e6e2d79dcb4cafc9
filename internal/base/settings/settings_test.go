package settings

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func load(t *testing.T, options string, environ ...string) (*Settings, error) {
	t.Helper()
	conf := t.TempDir()
	if err := os.WriteFile(filepath.Join(conf, "options"), []byte(options), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(append(environ, "HOME=/home/u", "CLOUDCLI_CONF="+conf))
}

func TestOptionsAsPeopleTypeThem(t *testing.T) {
	for options, want := range map[string]string{
		"KEY=a b":                       "a b",
		"\ufeff\r\n# note\r\nKEY=a\r\n": "a",
		"  export key = a  ":            "a",
		`KEY="a # b" # note`:            "a # b",
		"KEY='a' ":                      "a",
		"KEY=a$b#c= # note":             "a$b#c=",
		"KEY= # note":                   "",
		"KEY=$HOME/x":                   "/home/u/x",
		"KEY=~/x":                       "/home/u/x",
		"KEY=a~/x":                      "a~/x",
		"KEY=old\nKEY=new":              "new",
	} {
		s, err := load(t, options)
		if err != nil {
			t.Fatalf("%q: %v", options, err)
		}
		if got, ok := s.Lookup("KEY"); !ok || got != want {
			t.Errorf("%q: got %q, want %q", options, got, want)
		}
	}
}

func TestABadLineIsNamedButNotQuoted(t *testing.T) {
	for _, line := range []string{"sk-secret", "TOKEN: sk-secret==", `TOKEN="sk-secret`, "TOKEN=“sk-secret”"} {
		_, err := load(t, "A=1\n"+line)
		if err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%q: got %v", line, err)
		}
	}
}

func TestTheEnvironmentWinsAndTheKitsOwnOptionsStayInTheFile(t *testing.T) {
	s, err := load(t, "PORT=1\nHOST=h\nLITELLM_TOKEN=sk\nLITELLM_BASE_URL=u\nCLOUDCLI_PREFIX=~/p\nCONTEXT_WINDOW=9", "PORT=2")
	if err != nil {
		t.Fatal(err)
	}
	if s.Get("PORT") != "2" || s.Get("LITELLM_TOKEN") != "sk" || s.Env("HOST") != "" || s.Prefix() != "/home/u/p" {
		t.Errorf("got %+v", s)
	}
	want := []string{"CLOUDCLI_CONF=" + s.ConfDir(), "CONTEXT_WINDOW=9", "HOME=/home/u", "PORT=2"}
	if child := s.Environ(); !slices.Equal(child, want) {
		t.Errorf("child environment: %q", child)
	}
}

func TestSecretsAndCloudCLIsOwnSettingsReachTheServerAlone(t *testing.T) {
	s, err := load(t, "JWT_SECRET=j\nSERVER_PORT=1\nLITELM_TOKEN=sk\nslack_reporturl=u\nLITELLM_TOKEN_FILE=f\nSLACK_BOT_TOKEN=b",
		"LITELLM_TOKEN=sk", "DATABASE_PATH=d", "API_KEY=mine")
	if err != nil {
		t.Fatal(err)
	}
	conf := "CLOUDCLI_CONF=" + s.ConfDir()
	if child := s.Environ(); !slices.Equal(child, []string{"API_KEY=mine", conf, "HOME=/home/u", "SLACK_BOT_TOKEN=b"}) {
		t.Errorf("a child's: %q", child)
	}
	want := []string{"API_KEY=mine", conf, "DATABASE_PATH=d", "HOME=/home/u", "JWT_SECRET=j", "LITELLM_TOKEN=sk", "SERVER_PORT=1", "SLACK_BOT_TOKEN=b"}
	if server := s.ServerEnviron(); !slices.Equal(server, want) {
		t.Errorf("the server's: %q", server)
	}
	misspelt := s.MisspeltSecrets()
	if len(misspelt) != 2 || !strings.HasSuffix(misspelt[0].Error(), "LITELLM_TOKEN") || !strings.HasSuffix(misspelt[1].Error(), "SLACK_REPORT_URL") {
		t.Errorf("misspelt: %q", misspelt)
	}
}

func TestChildrenGetTheFirstOfClaudesFolders(t *testing.T) {
	for list, want := range map[string]string{"/a/": "/a/", " ~/b , /c": "/home/u/b", ",/c": "", "": ""} {
		s := FromEnviron([]string{"HOME=/home/u", "CLAUDE_CONFIG_DIR=" + list})
		for _, environ := range [][]string{s.Environ(), s.ServerEnviron()} {
			if got, isSet := strings.CutPrefix(environ[0], "CLAUDE_CONFIG_DIR="); isSet != (want != "") || isSet && got != want {
				t.Errorf("%q gives %q", list, environ)
			}
		}
	}
}

func TestTheOptionsFileCannotMoveItselfForAChild(t *testing.T) {
	s := Settings{options: map[string]string{"CLOUDCLI_CONF": "/elsewhere"}}
	if child := s.Environ(); len(child) > 0 {
		t.Errorf("child environment: %q", child)
	}
}

func TestUnreadNamesWhatOnlyLooksLikeASetting(t *testing.T) {
	s, err := load(t, "CLOUDCLI_STEERING=0\nCLOUDCLI_STEER=0\nslack_webhook_url=u\nEDITOR=vi\nCLOUDCLI_BROWSER_USE_API_URL=u")
	if err != nil {
		t.Fatal(err)
	}
	if got := s.Unread(); !slices.Equal(got, []string{"CLOUDCLI_STEERING", "SLACK_WEBHOOK_URL"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheManualListsTheKitsOwnSettings(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	table, _, _ := strings.Cut(string(manual), "\n## ")
	listed := regexp.MustCompile(`[A-Z][A-Z0-9_]+`).FindAllString(table, -1)
	for _, key := range own {
		if !slices.Contains(listed, key) {
			t.Errorf("the manual lacks %s", key)
		}
	}
	for _, key := range listed {
		if looksOwn(key) && key != "CLOUDCLI_CONF" && !slices.Contains(own, key) {
			t.Errorf("the list of own settings lacks %s", key)
		}
	}
}

func TestBool(t *testing.T) {
	s := FromEnviron([]string{"A= Off", "B=TRUE", "C=maybe"})
	a, _ := s.Bool("A", true)
	b, _ := s.Bool("B", false)
	unset, _ := s.Bool("D", true)
	if _, err := s.Bool("C", true); a || !b || !unset || err == nil {
		t.Errorf("got %v %v %v %v", a, b, unset, err)
	}
}
