package terminal

import "testing"

func TestCleanLeavesNothingThatControlsATerminal(t *testing.T) {
	got := Clean("é\x1b[2J\u009b\u202e\x9b\n日本")
	if want := "é\ufffd[2J\ufffd\ufffd\ufffd 日本"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
