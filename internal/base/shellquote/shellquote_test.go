package shellquote

import (
	"os/exec"
	"strings"
	"testing"
)

func TestShellReadsTheSameWords(t *testing.T) {
	words := []string{"", "two words", "it's", `"$HOME" \n`, "`date`; *", "line\nbreak", "--plain", "~"}
	for _, line := range []string{Join(words...), Readable(words...)} {
		out, err := exec.Command("sh", "-c", `printf '%s|' `+line).Output()
		if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
			t.Errorf("got %q, %v; want %q", out, err, want)
		}
	}
}
