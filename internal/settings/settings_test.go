package settings

import (
	"os"
	"path/filepath"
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

func TestTheEnvironmentWinsAndSecretsStayInTheFile(t *testing.T) {
	s, err := load(t, "PORT=1\nHOST=h\nLITELLM_TOKEN=sk\nCLOUDCLI_PREFIX=~/p", "PORT=2")
	if err != nil {
		t.Fatal(err)
	}
	if s.Get("PORT") != "2" || s.Get("LITELLM_TOKEN") != "sk" || s.Env("HOST") != "" || s.Prefix() != "/home/u/p" {
		t.Errorf("got %+v", s)
	}
	child := s.Environ()
	if !slices.Contains(child, "PORT=2") || !slices.Contains(child, "HOST=h") || slices.Contains(child, "LITELLM_TOKEN=sk") {
		t.Errorf("child environment: %q", child)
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
