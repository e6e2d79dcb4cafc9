package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/slack"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cloudcli-slack-report": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		slack := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			os.WriteFile(filepath.Join(env.WorkDir, "posted"), body, 0o600)
			fmt.Fprintf(w, `{"ok":%t,"error":"webhook_not_published"}`, !strings.Contains(r.URL.Path, "refuse"))
		}))
		env.Defer(slack.Close)
		env.Setenv("SLACK", slack.URL)
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
		return os.WriteFile(filepath.Join(env.WorkDir, "skill-examples.sh"), skillExamples(), 0o600)
	}})
}

func skillExamples() []byte {
	var script []byte
	skill := slack.Files(settings.FromEnviron(nil), "")[0].Data
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(skill, -1) {
		script = append(script, block[1]...)
	}
	return script
}
