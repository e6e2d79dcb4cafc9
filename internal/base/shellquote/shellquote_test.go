package shellquote

import (
	"os/exec"
	"strings"
	"testing"
)

func TestShellReadsTheSameWords(t *testing.T) {
	words := []string{"", "two words", "it's", `"$HOME" \n`, "`date`; *", "line\nbreak"}
	out, err := exec.Command("sh", "-c", `printf '%s|' `+Join(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}
