package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/localusage"
	"github.com/cloudcli-kit/cloudcli-kit/internal/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const (
	progressAfter, progressEvery = 500 * time.Millisecond, 100 * time.Millisecond
	maxWarnings                  = 5
)

// A machine is the user's ledger, read with progress and warnings on standard error.
type machine struct {
	cmd      *cobra.Command
	settings *settings.Settings
	source   *localusage.Source
}

func openMachine(cmd *cobra.Command) (*machine, error) {
	s, err := cli.Settings()
	if err != nil {
		return nil, err
	}
	source, err := localusage.Open(s)
	if err != nil {
		return nil, cli.BadInput(err)
	}
	return &machine{cmd: cmd, settings: s, source: source}, nil
}

// history leaves out the sessions that ended before since.
func (m *machine) history(since time.Time) (usage.History, error) {
	done := m.showProgress()
	read, err := m.source.Read(m.cmd.Context(), ledger.Query{Since: since})
	if done(); err != nil {
		return nil, err
	}
	return read.History, m.check(read.Status, len(read.History) > 0)
}

// sessions is history before it is priced.
func (m *machine) sessions(since time.Time) ([]transcript.Session, error) {
	done := m.showProgress()
	read, err := m.source.Ledger.Read(m.cmd.Context(), ledger.Query{Since: since})
	if done(); err != nil {
		return nil, err
	}
	return read.Sessions, m.check(read.Status, len(read.Sessions) > 0)
}

func (m *machine) showProgress() (done func()) {
	stderr := m.cmd.ErrOrStderr()
	next, drawn := time.Now().Add(progressAfter), false
	if terminal.Is(stderr) {
		m.source.Ledger.Progress = func(done, total int64) {
			if now := time.Now(); now.After(next) {
				fmt.Fprintf(stderr, "\rReading transcripts: %d of %d MB", done/1e6, total/1e6)
				next, drawn = now.Add(progressEvery), true
			}
		}
	}
	return func() {
		if drawn {
			fmt.Fprint(stderr, "\r\x1b[K")
		}
	}
}

func (m *machine) check(status ledger.Status, hasSessions bool) error {
	err := m.checkFolders(hasSessions)
	if err == nil {
		m.warnOf(status)
	}
	return err
}

// checkFolders keeps a mistyped CLAUDE_CONFIG_DIR from passing for a machine with no usage.
func (m *machine) checkFolders(hasSessions bool) error {
	if m.settings.Get("CLAUDE_CONFIG_DIR") == "" {
		return nil
	}
	var missing []error
	for _, projects := range m.source.Ledger.Projects {
		if info, err := os.Stat(filepath.Dir(projects)); err != nil || !info.IsDir() {
			missing = append(missing, fmt.Errorf("CLAUDE_CONFIG_DIR names %s, which is not a folder", filepath.Dir(projects)))
		}
	}
	if len(missing) == len(m.source.Ledger.Projects) && !hasSessions {
		return errors.Join(missing...)
	}
	for _, problem := range missing {
		warn(m.cmd, problem.Error())
	}
	return nil
}

func (m *machine) warnOf(status ledger.Status) {
	problems := status.Problems
	// The ledger's own problems come last and matter most.
	if extra := len(problems) - maxWarnings; extra > 0 {
		warn(m.cmd, fmt.Sprintf("%d files or folders could not be read, besides these:", extra))
		problems = problems[extra:]
	}
	for _, problem := range problems {
		warn(m.cmd, problem.Error())
	}
	for _, path := range m.source.Ledger.SetAside() {
		warn(m.cmd, "old calls may be missing, as a ledger was damaged: import a backup if you have one, and move or delete "+path)
	}
	if paths := slices.Sorted(maps.Keys(status.Damaged)); len(paths) > 0 {
		var lines int64
		for _, path := range paths {
			lines += status.Damaged[path]
		}
		where := paths[0]
		if len(paths) > 1 {
			where += fmt.Sprintf(" and %d more", len(paths)-1)
		}
		warn(m.cmd, fmt.Sprintf("damaged lines skipped, which may have held calls: %d, in %s", lines, where))
	}
}

func warn(cmd *cobra.Command, lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(cmd.ErrOrStderr(), cmd.Root().Name()+": "+terminal.Clean(line))
	}
}
