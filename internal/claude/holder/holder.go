// Package holder says who has a session open, and ends that process for someone who takes over.
// Two processes on one session fork its transcript, so a front end calls [Claim] before it starts one.
package holder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/running"
)

// A Place is where a process runs, in the words that follow "open in".
type Place string

const (
	Terminal   Place = "a terminal"
	CloudCLI   Place = "CloudCLI"
	Hub        Place = "the hub"
	Background Place = "the background"  // claude --bg
	Elsewhere  Place = "another program" // a script, or an editor's extension
)

// The variables with which the kit's front ends mark their agents.
const (
	HubMark      = "CLOUDCLI_HUB_CHILD"
	CloudCLIMark = "CLOUDCLI_KIT_PROCESS"
)

// A Holder is a process that has a session open. The zero value is nobody.
type Holder struct {
	Place   Place         `json:"place"`
	Working bool          `json:"working"` // in the middle of a turn, which may wait for an answer
	Process procs.Process `json:"-"`       // zero if it is not known
	job     string        // in the background
}

func (h Holder) String() string {
	if h.Working {
		return "working in " + string(h.Place)
	}
	return "open in " + string(h.Place)
}

// IsKits reports whether one of the kit's front ends runs it. Those keep a process only while it has work.
func (h Holder) IsKits() bool { return h.Place == Hub || h.Place == CloudCLI }

// Holders are the processes that have one session open. There is more than one only by accident.
type Holders []Holder

// Main is the one to name: any that is working comes first.
func (all Holders) Main() Holder {
	if len(all) == 0 {
		return Holder{}
	}
	return all[max(0, slices.IndexFunc(all, func(h Holder) bool { return h.Working }))]
}

// All lists the holders of Claude Code's sessions, by the session's id.
func All(claudeDir string) map[string]Holders {
	all := map[string]Holders{}
	for _, s := range running.Running(claudeDir) {
		if p, alive := procs.Find(s.PID); alive {
			all[s.ID] = append(all[s.ID], Holder{Place: placeOf(s, p), Working: s.InTurn(), Process: p, job: s.Job})
		}
	}
	return all
}

func placeOf(s running.Session, p procs.Process) Place {
	_, inHub := p.Mark(HubMark + "=")
	_, inCloudCLI := p.Mark(CloudCLIMark + "=")
	switch {
	case s.Job != "":
		return Background
	case s.Interactive():
		return Terminal
	case inHub && s.Entrypoint != "sdk-ts": // an agent of either may have started the other
		return Hub
	case inCloudCLI:
		return CloudCLI
	}
	return Elsewhere
}

// A HeldError refuses a message for a session that another process has open.
type HeldError struct{ Holders }

func (e HeldError) Error() string {
	return fmt.Sprintf("this session is %s. Take it over, or quit it there", e.Main())
}

// ErrWorking refuses to take over without having asked the user.
var ErrWorking = errors.New("a turn is running there, and taking over would stop it")

// claimPatience is how long another's claim is waited out. Its process is about to be listed, or has just gone.
const claimPatience = 2 * time.Second

// Claim makes the caller a session's only writer, or fails with a [HeldError].
// A new process takes a moment to be listed, so the claim is a lock on the transcript, which
// the caller keeps until that process has ended. A transcript that is not there needs none.
func Claim(transcript string, holders func() Holders) (release func(), err error) {
	lock := flock.New(transcript, flock.SetFlag(os.O_RDONLY))
	release = func() { _ = lock.Unlock() } // closing the file cannot leave it locked
	for deadline := time.Now().Add(claimPatience); ; time.Sleep(20 * time.Millisecond) {
		locked, err := lock.TryLock()
		switch others := holders(); {
		case len(others) > 0:
			release()
			return nil, HeldError{others}
		case locked || err != nil:
			return release, nil
		case time.Now().After(deadline):
			return nil, HeldError{Holders{{Place: Elsewhere, Working: true}}}
		}
	}
}

// Await is what holders gives once no claim is waiting for its process to start.
func Await(transcript string, holders func() Holders) Holders {
	release, err := Claim(transcript, holders)
	if held, ok := errors.AsType[HeldError](err); ok {
		return held.Holders
	}
	release()
	return nil
}

// exitPatience is how long a CLI gets to save its session and restore its terminal. Kimi takes three seconds.
const exitPatience = 6 * time.Second

// End ends the holders, and the commands that they were running. Unless interrupt is set, it refuses to cut a turn short.
func (all Holders) End(interrupt bool) error {
	if all.Main().Working && !interrupt {
		return ErrWorking
	}
	var tree procs.Tree
	for _, h := range all {
		if h.Process.PID == 0 {
			return fmt.Errorf("this session is %s, whose process is not known: end it there", h)
		}
		if !h.Process.Alive() {
			continue
		}
		tree.Add(h.Process)
		if err := h.askToExit(); err != nil {
			return err
		}
	}
	isAlive := func(h Holder) bool { return h.Process.Alive() }
	for deadline := time.Now().Add(exitPatience); slices.ContainsFunc(all, isAlive) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	tree.End(0) // one that has not obeyed
	return nil
}

func (h Holder) askToExit() error {
	if h.job != "" { // after a signal, Claude Code's background service would start it again
		ctx, cancel := context.WithTimeout(context.Background(), exitPatience)
		defer cancel()
		stop := exec.CommandContext(ctx, "claude", "stop", h.job)
		stop.Env = h.Process.Environ()
		if err := stop.Run(); err != nil {
			return fmt.Errorf(`"claude stop %s" failed (%w): run it yourself`, h.job, err)
		}
		return nil
	}
	if err := syscall.Kill(h.Process.PID, syscall.SIGTERM); errors.Is(err, syscall.EPERM) {
		return fmt.Errorf("another account has this session %s: quit it there", h)
	}
	_ = syscall.Kill(h.Process.PID, syscall.SIGCONT) // after Ctrl+Z it would not act
	return nil
}
