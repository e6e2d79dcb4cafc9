package running

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
)

func TestOnlyLiveProcessesCount(t *testing.T) {
	self, _ := procs.Find(os.Getpid())
	now := time.Now().UnixMilli()
	entry := func(procStart any, startedAt int64) string {
		return fmt.Sprintf(`{"pid":%d,"sessionId":"s1","entrypoint":"cli","tmux":"a.b:@1.%%7","procStart":"%v","startedAt":%d}`,
			self.PID, procStart, startedAt)
	}
	for name, c := range map[string]struct {
		file string
		want int
	}{
		"alive":                     {entry(self.Start, now), 1},
		"alive, without procStart":  {entry("", now), 1},
		"reused PID":                {entry(self.Start-1, 1), 0},
		"reused, without procStart": {entry("", 1), 0},
		"half written":              {entry(self.Start, now)[:30], 0},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "sessions", fmt.Sprint(self.PID, ".json"))
			if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(c.file), 0o600); err != nil {
				t.Fatal(err)
			}
			got := Running(dir)
			if len(got) != c.want {
				t.Fatalf("Running = %+v, want %d", got, c.want)
			}
			for _, s := range got {
				if s.ID != "s1" || !s.Interactive() {
					t.Errorf("read as %+v", s)
				}
			}
		})
	}
}
