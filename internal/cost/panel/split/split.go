// Package split opens a program beside the caller's terminal pane, in tmux or
// Ghostty, and leaves the focus where it was. It types nothing.
package split

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
)

// Tmux opens argv at the right of pane, with percent of its width.
func Tmux(ctx context.Context, pane string, percent int, argv []string) error {
	args := []string{"split-window", "-d", "-h", "-l", fmt.Sprintf("%d%%", percent), "-t", pane}
	for _, word := range argv {
		if rest, ends := strings.CutSuffix(word, ";"); ends {
			word = rest + `\;` // else it would end tmux's command
		}
		args = append(args, word)
	}
	_, err := run(ctx, "tmux", args...)
	return err
}

// Values reach the scripts as arguments, so nothing is ever read as AppleScript.
const (
	ghosttySplit = `on run argv
	tell application "Ghostty"
		set original to focused terminal of selected tab of front window
		set config to new surface configuration
		set command of config to item 1 of argv
		split original direction right with configuration config
		focus original
		return id of original
	end tell
end run`
	ghosttyAction = `on run argv
	tell application "Ghostty"
		perform action (item 2 of argv) on (first terminal whose id is item 1 of argv)
	end tell
end run`
)

// Ghostty opens argv at the right of the focused terminal, with about percent
// of its width. columns measures that terminal; at 0 the split stays at half.
func Ghostty(ctx context.Context, columns func() int, percent int, argv []string) error {
	whole := columns()
	id, err := run(ctx, "osascript", "-e", ghosttySplit, shellquote.Join(argv...))
	if err != nil {
		return fmt.Errorf("%w (this needs Ghostty 1.3 or later, and consent under Privacy & Security, Automation)", err)
	}
	if whole == 0 {
		return nil
	}
	move := func(pixels int) error {
		action := fmt.Sprintf("resize_split:right,%d", pixels)
		if pixels < 0 {
			action = fmt.Sprintf("resize_split:left,%d", -pixels)
		}
		_, err := run(ctx, "osascript", "-e", ghosttyAction, id, action)
		return err
	}
	// A split takes no size and a resize counts in pixels, so one step finds how many make a column.
	const step = 100
	half := nextWidth(columns, whole)
	if err := move(step); err != nil {
		return err
	}
	stepped := nextWidth(columns, half)
	if stepped <= half {
		return nil
	}
	missing := float64(whole*(100-percent))/100 - float64(stepped)
	return move(int(math.Round(missing * step / float64(stepped-half))))
}

// nextWidth waits a little for the terminal to take its new size.
func nextWidth(columns func() int, old int) int {
	for deadline := time.Now().Add(time.Second); columns() == old && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	return columns()
}

// ColumnsOf measures the terminal of another process. A hook has none of its own.
func ColumnsOf(ctx context.Context, pid int) func() int {
	name, _ := run(ctx, "ps", "-o", "tty=", "-p", strconv.Itoa(pid))
	return func() int {
		tty, err := os.OpenFile("/dev/"+name, os.O_RDONLY|syscall.O_NOCTTY, 0)
		if err != nil {
			return 0
		}
		defer tty.Close()
		columns, _ := terminal.Size(tty)
		return columns
	}
}

func run(ctx context.Context, program string, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	text := strings.TrimSpace(string(out))
	if err != nil && text != "" {
		return "", fmt.Errorf("%s: %s", program, text)
	}
	if err != nil {
		return "", fmt.Errorf("run %s: %w", program, err)
	}
	return text, nil
}
