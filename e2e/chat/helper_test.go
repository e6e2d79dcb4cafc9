package chat

import (
	"os"
	"syscall"
	"testing"
)

func TestAFrozenHelperHoldsUpNoTurn(t *testing.T) {
	s := launch(t, nil).scene(t)
	s.Turn(s.script("one"))
	s.Home.WaitGone(t, claudeFlag)
	helpers := s.Home.Processes("helper")
	if len(helpers) != 1 {
		t.Fatalf("helpers: %v", helpers)
	}
	if err := syscall.Kill(helpers[0].PID, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	defer syscall.Kill(helpers[0].PID, syscall.SIGKILL)
	s.Turn(s.script("two"))
	s.Turn(s.script("three"))
	if now := s.Home.Processes("helper"); len(now) != 1 || now[0].PID != helpers[0].PID {
		t.Error("the turns waited until the server gave up on the helper")
	}
}

func TestWithoutTheHelperASavedMessageDoesNotComeBack(t *testing.T) {
	s := launch(t, nil).scene(t)
	defer s.startTool().finish()
	s.wantHistory(s.script("build it"))
	s.Server.Stop()
	if err := os.Remove(s.Home.Path("bin/cloudcli-patch")); err != nil {
		t.Fatal(err)
	}
	s.app = app{s.Home.StartStock(t), s.api}
	if offered := s.offered(); len(offered) > 0 {
		t.Errorf("offered %q", offered)
	}
}
