package hook

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/options"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/spend"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/split"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/panel/state"
)

const (
	// launchTimeout leaves time to answer macOS's request for consent, and stays inside the hook's own.
	launchTimeout = 25 * time.Second
	startTimeout  = 8 * time.Second
)

// inherited is what a panel needs of Claude Code's environment. A split starts from its terminal's.
var inherited = []string{
	"HOME", "TZ", "NO_COLOR", "CLAUDE_CONFIG_DIR", "CLOUDCLI_CONF", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
	"SLOW_REFRESH", "CLAUDE_PANEL_RESTART_TOKENS", "CLAUDE_CODE_DISABLE_1M_CONTEXT", "CLAUDE_CODE_AUTO_COMPACT_WINDOW",
}

var errNoSplits = errors.New("a split needs tmux, or Ghostty on macOS")

// launch opens program as a split beside a session that has just started, if
// it wants one. It returns what to say in the chat, which is nothing when all went well.
func launch(ctx context.Context, s *settings.Settings, program, session, source string) string {
	o, dir := options.Read(s), state.For(s)
	hasMod := s.Env("CLOUDCLI_PANEL_MOD") == session
	_, isSet := s.Lookup("CLAUDE_PANEL_SPLIT")
	if wanted := o.Split || !hasMod && !isSet; !wanted || source == "clear" || source == "compact" {
		return ""
	}
	pid, err := strconv.Atoi(s.Env("CLAUDE_PID"))
	if err != nil {
		err = errors.New("this Claude Code does not give its process id")
	} else if hasPanel(dir, pid) {
		return ""
	} else if err = openSplit(ctx, s, program, pid, o.SplitPercent); err == nil {
		dir.Logf("opened a split for process %d", pid)
		return ""
	}
	dir.Logf("no split for process %d: %v", pid, err)
	if errors.Is(err, errNoSplits) && !o.Split && !dir.Claim("no-splits") {
		return "" // nobody asked for it, and it has been said
	}
	byHand := "cloudcli-panel"
	if pid > 0 {
		byHand += " --pid " + strconv.Itoa(pid)
	}
	return fmt.Sprintf("🟡 NO COST PANEL: %s. Run %s in another terminal", terminal.Clean(err.Error()), byHand)
}

func openSplit(ctx context.Context, s *settings.Settings, program string, pid, percent int) error {
	if _, err := spend.Open(s); err != nil { // the split would close on this before it could be read
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	argv := []string{"env"}
	for _, key := range inherited {
		if value := s.Env(key); value != "" {
			argv = append(argv, key+"="+value)
		}
	}
	argv = append(argv, program, "--pid", strconv.Itoa(pid))

	err := errNoSplits
	if pane := s.Env("TMUX_PANE"); pane != "" && s.Env("TMUX") != "" {
		err = split.Tmux(ctx, pane, percent, argv)
	} else if runtime.GOOS == "darwin" && s.Env("TERM_PROGRAM") == "ghostty" {
		err = split.Ghostty(ctx, split.ColumnsOf(ctx, pid), percent, argv)
	}
	if err != nil {
		return err
	}
	// A terminal reports success once it has a pane, whatever becomes of the program in it.
	for deadline := time.Now().Add(startTimeout); !hasPanel(state.For(s), pid); time.Sleep(20 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return errors.New("the split opened but the panel did not start")
		}
	}
	return nil
}

func hasPanel(dir state.Dir, pid int) bool {
	lock := flock.New(dir.PanelLock(pid))
	defer lock.Unlock()
	isFree, err := lock.TryLock()
	return err == nil && !isFree
}
