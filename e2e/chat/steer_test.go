package chat

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func onePixel() []byte {
	var file bytes.Buffer
	png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1)))
	return file.Bytes()
}

func TestSteersReachTheModelInTheSameTurn(t *testing.T) {
	s := newScene(t)
	gate, build := mockapi.NewGate(), s.job("build")
	prompt := s.script("build it", mockapi.Answer(mockapi.Text("Building."), mockapi.Hold(gate), mockapi.Bash(build.command())))
	s.Send(prompt)
	gate.Wait(t)

	picture := s.Home.Write(t, ".cloudcli/assets/pixel.png", string(onePixel()))
	notes := s.Home.Write(t, ".cloudcli/assets/notes.txt", "notes")
	outside := s.Home.Write(t, "outside.txt", "not an upload")
	s.Send("use tabs")
	s.Options["attachments"] = []map[string]string{{"path": picture, "mimeType": "image/png"}, {"path": notes}, {"path": outside}}
	second := s.script("like this", mockapi.Say("Changed course."))
	s.Send(second)
	s.waitSteer("pending")
	s.waitSteer("pending")
	gate.Release()
	build.waitRunning()
	build.finish()
	s.waitSteer("taken")
	s.waitSteer("taken")
	s.waitComplete("success")

	request := s.api.WaitStep(t, second, 0)
	if !request.Contains("use tabs") || !request.Contains(notes) || !strings.Contains(request.Body.Raw, `"type":"image"`) {
		t.Error("a steer or an attachment did not reach the model")
	}
	if request.Contains(outside) {
		t.Error("a file outside the upload store was attached")
	}
	if n := len(s.api.Requests(prompt)); n != 1 {
		t.Errorf("the model was asked %d times without the steers, want 1", n)
	}
	s.wantHistory(prompt, "Building.", "use tabs", second, "Changed course.")
	if shown := where(s.History(t, s.Session), "content", second)[0]; shown.Get("images.#").Int() != 1 || shown.Get("files.#").Int() != 1 {
		t.Errorf("history lost the attachments: %s", shown.Raw)
	}

	delete(s.Options, "attachments")
	later := s.script("and later")
	s.Turn(later)
	if n := strings.Count(s.api.WaitStep(t, later, 0).Body.Raw, "use tabs"); n != 1 {
		t.Errorf("the resumed conversation has the steer %d times", n)
	}
	s.wantCount("complete", 2)
}

func TestALateSteerRunsAtOnceInTheSameRun(t *testing.T) {
	s := newScene(t)
	first, second := mockapi.NewGate(), mockapi.NewGate()
	prompt := s.script("answer", mockapi.Answer(mockapi.Text("One."), mockapi.Hold(first)))
	late := s.script("one more thing", mockapi.Answer(mockapi.Hold(second), mockapi.Text("Two.")))
	s.Send(prompt)
	first.Wait(t)
	s.Send(late)
	s.waitSteer("pending")
	first.Release()
	s.waitSteer("late")
	second.Wait(t)
	if !s.busy() {
		t.Error("the chat is idle during the second turn")
	}
	second.Release()
	s.WaitText("Two.")
	s.waitComplete("success")
	s.wantCount("complete", 1)
	s.wantHistory(prompt, "One.", late, "Two.")
}

func TestWithSteeringOffStopAndWaitingStillWork(t *testing.T) {
	s := hurried(t).scene(t)
	err := filepath.WalkDir(s.Home.Package(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".js" {
			return err
		}
		text, err := os.ReadFile(path)
		if strings.Contains(string(text), "__cloudcliSteer") || strings.Contains(path, "/steer/") {
			t.Errorf("%s has steering in it", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}

	suite := s.startWait()
	pid := s.claude()
	s.startTool()
	if s.claude() != pid {
		t.Error("the message left the waiting process")
	}
	s.Send("mid-turn")
	if code := s.WaitKind("protocol_error").Get("code").Str; code != "RUN_IN_PROGRESS" {
		t.Errorf("got %s", code)
	}
	if text := s.waitRow("Not sent: CloudCLI refused it").Get("returned.text").Str; text != "mid-turn" {
		t.Errorf("returned %q", text)
	}
	s.Abort()
	s.waitComplete("aborted")
	suite.waitGone()
}
