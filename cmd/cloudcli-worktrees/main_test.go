package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"cloudcli-worktrees": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		acme := gittest.Init(t, filepath.Join(env.WorkDir, "acme"))
		gittest.Add(t, acme, acme+".wt-1", "feat/one")
		gittest.Add(t, acme, acme+".日本", "")
		return nil
	}})
}
