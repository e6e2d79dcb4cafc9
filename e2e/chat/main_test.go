// Package chat tests Stop, steering, waiting and streaming through the real CloudCLI and claude.
// With E2E_STOCK=1 the tests run on an unpatched CloudCLI, to show that they fail there.
package chat

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestMain(m *testing.M) { harness.Main(m) }

// claudeFlag is on the command line of every claude that serves a chat.
const claudeFlag = "--permission-prompt-tool"

type app struct {
	*harness.Server
	api *mockapi.Server
}

func launch(t testing.TB, env map[string]string) app {
	home, api := harness.NewCloudCLIHome(t)
	for name, value := range env {
		home.Env[name] = value
	}
	return start(t, home, api)
}

func start(t testing.TB, home *harness.Home, api *mockapi.Server) app {
	if os.Getenv("E2E_STOCK") != "" {
		return app{home.StartStock(t), api}
	}
	return app{home.Launch(t), api}
}

var shared = harness.Shared(func(t testing.TB) app { return launch(t, nil) })

// fastClock shortens the server's 55 s limit on prompts and its 30 s poll for scheduled messages.
const fastClock = `
const { setTimeout: timeout, setInterval: interval } = globalThis;
globalThis.setTimeout = Object.assign((run, ms, ...rest) => timeout(run, ms === 55000 ? 1 : ms, ...rest), timeout);
globalThis.setInterval = (run, ms, ...rest) => interval(run, /dispatchDue/.test(run) ? 200 : ms, ...rest);
`

// hurried has that clock, and steering off.
var hurried = harness.Shared(func(t testing.TB) app {
	return launch(t, map[string]string{
		"NODE_OPTIONS":   "--require=" + harness.NewHome(t).Write(t, "fast-clock.cjs", fastClock),
		"CLOUDCLI_STEER": "0",
	})
})

// A scene is one test's chat. Tests take turns on the server, so any claude belongs to the scene.
type scene struct {
	app
	*harness.Chat
	t *testing.T
}

func newScene(t *testing.T) *scene { return shared(t).scene(t) }

func (a app) scene(t *testing.T) *scene {
	s := &scene{a, a.Chat(t), t}
	t.Cleanup(func() {
		for _, p := range s.Home.Processes(claudeFlag) {
			syscall.Kill(p.PID, syscall.SIGCONT)
			syscall.Kill(p.PID, syscall.SIGTERM)
		}
		s.Home.WaitGone(t, claudeFlag)
	})
	return s
}

// script registers replies, and returns the prompt that gets them.
func (s *scene) script(name string, steps ...mockapi.Reply) string {
	prompt := fmt.Sprintf("%s (%s)", name, s.Session[:8])
	s.api.Script(prompt, steps...)
	return prompt
}

// A job is a shell command that runs until the test finishes it.
type job struct {
	s    *scene
	flag string
}

func (s *scene) job(name string) job { return job{s, name + "-" + s.Session[:8] + ".done"} }

func (j job) command() string { return "until [ -e " + j.flag + " ]; do sleep 0.1; done" }
func (j job) finish()         { j.s.Home.Write(j.s.t, j.s.Home.Project+"/"+j.flag, "") }
func (j job) running() bool   { return len(j.s.Home.Processes(j.flag)) > 0 }
func (j job) waitRunning()    { j.s.t.Helper(); harness.Eventually(j.s.t, j.flag+" to start", j.running) }
func (j job) waitGone()       { j.s.t.Helper(); j.s.Home.WaitGone(j.s.t, j.flag) }

func (j job) inForeground() mockapi.Reply { return mockapi.Answer(mockapi.Bash(j.command())) }

func (j job) inBackground(description string) mockapi.Part {
	return mockapi.Tool("Bash", map[string]any{"command": j.command(), "description": description, "run_in_background": true})
}

// startWait leaves the chat waiting for a background shell. The replies answer its report.
func (s *scene) startWait(report ...mockapi.Reply) job {
	s.t.Helper()
	suite := s.job("suite")
	steps := []mockapi.Reply{mockapi.Answer(suite.inBackground("run the suite")), mockapi.Say("Started.")}
	s.Turn(s.script("run it in the background", append(steps, report...)...))
	return suite
}

// startTool leaves the chat in the middle of a tool call.
func (s *scene) startTool() job {
	s.t.Helper()
	build := s.job("build")
	s.Send(s.script("build it", build.inForeground(), mockapi.Say("Built.")))
	build.waitRunning()
	return build
}

// claude is the pid of the one claude that is running.
func (s *scene) claude() int {
	s.t.Helper()
	running := s.Home.Processes(claudeFlag)
	if len(running) != 1 {
		s.t.Fatalf("want one claude, got %v", running)
	}
	return running[0].PID
}

func (s *scene) signal(signal syscall.Signal) {
	s.t.Helper()
	if err := syscall.Kill(s.claude(), signal); err != nil {
		s.t.Fatal(err)
	}
}

// waitRow returns the next of the kit's rows that holds text.
func (s *scene) waitRow(text string) gjson.Result {
	s.t.Helper()
	return s.Wait("the row "+text, func(frame gjson.Result) bool {
		return frame.Get("kit").Exists() && strings.Contains(frame.Get("content").Str, text)
	})
}

// waitSteer returns the next message bubble that is marked "pending", "taken" or "late".
func (s *scene) waitSteer(state string) gjson.Result {
	s.t.Helper()
	return s.Wait("a steer that is "+state, func(frame gjson.Result) bool { return frame.Get("kit.state").Str == state })
}

// waitComplete checks how the next run ends: "success", "aborted" or "failed".
func (s *scene) waitComplete(want string) {
	s.t.Helper()
	frame, got := s.WaitKind("complete"), "failed"
	if frame.Get("aborted").Bool() {
		got = "aborted"
	} else if frame.Get("success").Bool() {
		got = "success"
	}
	if got != want {
		s.t.Fatalf("the run ended as %s, want %s: %v", got, want, where(s.Frames(), "kind", "error"))
	}
}

// wantHistory waits until the history's user and assistant texts are the given ones.
func (s *scene) wantHistory(want ...string) {
	s.t.Helper()
	var got []string
	defer func() {
		if s.t.Failed() {
			s.t.Logf("history: %q\nwant:    %q", got, want)
		}
	}()
	harness.Eventually(s.t, "the history", func() bool {
		said := slices.DeleteFunc(where(s.History(s.t, s.Session), "kind", "text"), func(m gjson.Result) bool {
			return m.Get("kit").Exists() && m.Get("role").Str != "user" || strings.HasPrefix(m.Get("content").Str, "<task-notification>")
		})
		got = values(said, "content")
		return slices.Equal(got, want)
	})
}

func (s *scene) wantCount(kind string, want int) {
	s.t.Helper()
	if got := where(s.Frames(), "kind", kind); len(got) != want {
		s.t.Errorf("want %d %s frames, got %v", want, kind, got)
	}
}

func (s *scene) busy() bool {
	return strings.Contains(s.Get(s.t, "/api/providers/sessions/running").Raw, s.Session)
}

func where(frames []gjson.Result, path, value string) []gjson.Result {
	return slices.DeleteFunc(slices.Clone(frames), func(frame gjson.Result) bool { return frame.Get(path).String() != value })
}

// values lists a field of the frames that have it.
func values(frames []gjson.Result, path string) []string {
	var found []string
	for _, frame := range frames {
		if value := frame.Get(path); value.Exists() {
			found = append(found, value.String())
		}
	}
	return found
}

func tools(allowed, blocked []string) map[string]any {
	return map[string]any{"allowedTools": allowed, "disallowedTools": blocked}
}
