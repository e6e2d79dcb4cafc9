package tailnet

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyThisMachinesTailnetNameIsItsOwn(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	var name NameCache
	now := time.Now()
	if name.Is("box.tail1.ts.net", now) {
		t.Error("a name passed with no tailscale to vouch for it")
	}
	script := "#!/bin/sh\n[ \"$1\" = status ] && echo '" + `{"BackendState":"Running","Self":{"DNSName":"Box.tail1.ts.net."}}'` + "\n"
	if err := os.WriteFile(filepath.Join(bin, "tailscale"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if name.Is("box.tail1.ts.net", now.Add(time.Second)) {
		t.Error("every refused request runs tailscale")
	}
	for host, want := range map[string]bool{"box.tail1.ts.net": true, "other.tail1.ts.net": false, "box.tail2.ts.net": false} {
		if name.Is(host, now.Add(time.Minute)) != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
}
