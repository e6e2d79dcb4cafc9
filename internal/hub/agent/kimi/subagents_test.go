package kimi

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
)

func TestCallsWithOneIDGetTheirOwnArguments(t *testing.T) {
	dir := t.TempDir()
	ask := func(agent string, time int) {
		row := fmt.Sprintf(`{"type":"interaction.request","toolCallId":"run:0","request":{"display":{"kind":"generic","detail":{"by":%q}}},"time":%d}`, agent, time)
		if err := os.WriteFile(filepath.Join(dir, agent), []byte(row+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ask("of-an-earlier-process", 1)
	s := newSubAgents(func() []saved.File { return saved.Find(dir, "*") })
	ask("first", 2)
	ask("second", 3)
	for _, want := range []string{"first", "second"} {
		if got := s.Arguments("0:run:0").Get("by").Str; got != want {
			t.Errorf("got the arguments of %q, want those of %q", got, want)
		}
	}
}
