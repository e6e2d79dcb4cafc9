package main

import (
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cloudcli-cost": main})
}

func TestScripts(t *testing.T) {
	proxy := litellmtest.Start(t)
	proxy.MoveTo(time.Now())
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("PROXY", proxy.URL)
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		return nil
	}})
}
