package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cloudcli-models": main})
}

// Each script has a server, at $SERVER, for the files in its folder "www". It wants the key "right" under /v1.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		files := http.FileServer(http.Dir(env.WorkDir + "/www"))
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/models" && r.Header.Get("Authorization") != "Bearer right" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			files.ServeHTTP(w, r)
		}))
		env.Defer(server.Close)
		env.Setenv("GORACE", "atexit_sleep_ms=0") // or each command sleeps a second as it exits
		env.Setenv("SERVER", server.URL)
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("CLAUDE_CLI_PATH", env.WorkDir+"/claude")
		return nil
	}})
}
