package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/cli"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/terminal"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/source"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/agents"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

const progressAfter, progressEvery = 500 * time.Millisecond, 100 * time.Millisecond

// A machine is the user's ledger, read with progress and warnings on standard error.
type machine struct {
	cmd      *cobra.Command
	settings *settings.Settings
	source   *source.Source
}

// addMachineFlag lets the user narrow what cmd reads.
func addMachineFlag(cmd *cobra.Command) {
	cmd.Flags().String("machine", "", `only the calls of the machine with this `+"`name`"+`; "sources" lists them`)
}

// openMachine covers all agents.
func openMachine(cmd *cobra.Command) (*machine, error) {
	s, err := cli.Settings()
	if err != nil {
		return nil, err
	}
	src, err := source.Open(s, agents.All...)
	if err != nil {
		return nil, cli.BadInput(err)
	}
	return &machine{cmd: cmd, settings: s, source: src}, nil
}

// history leaves out the sessions that ended before since.
func (m *machine) history(since time.Time) (usage.History, error) {
	done := m.showProgress()
	read, err := m.source.Read(m.cmd.Context(), m.query(since))
	if done(); err != nil {
		return nil, err
	}
	return read.History, m.check(read.Status, len(read.History) > 0)
}

// sessions is history before it is priced.
func (m *machine) sessions(since time.Time) ([]transcript.Session, error) {
	done := m.showProgress()
	read, err := m.source.Ledger.Read(m.cmd.Context(), m.query(since))
	if done(); err != nil {
		return nil, err
	}
	return read.Sessions, m.check(read.Status, len(read.Sessions) > 0)
}

func (m *machine) query(since time.Time) ledger.Query {
	name, _ := m.cmd.Flags().GetString("machine") // with no such flag, all are meant
	return ledger.Query{Since: since, Machine: strings.TrimSpace(name)}
}

// checkMachine keeps a mistyped name from passing for a machine with no usage.
func (m *machine) checkMachine(name string) error {
	sources, _, err := m.source.Ledger.Sources(m.cmd.Context())
	names := []string{m.source.Ledger.Machine}
	for _, s := range sources {
		names = append(names, s.Machine)
	}
	if err != nil || slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) }) {
		return err
	}
	slices.Sort(names)
	return cli.BadInput(fmt.Errorf("the ledger has no machine %q, only %q", name, slices.Compact(names)))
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
	if err := m.source.CheckFolders(); err != nil && !hasSessions {
		return err
	}
	warn(m.cmd, m.source.Warnings(status)...)
	if name := m.query(time.Time{}).Machine; name != "" && !hasSessions {
		return m.checkMachine(name)
	}
	return nil
}

func warn(cmd *cobra.Command, lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(cmd.ErrOrStderr(), cmd.Root().Name()+": "+terminal.Clean(line))
	}
}
