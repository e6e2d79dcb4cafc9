package projects

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/gittest"
)

func TestAMessageJoinsAProcessThatEnteredAWorktree(t *testing.T) {
	a := shared(t)
	chat := a.ChatIn(t, a.NewSession(t, gittest.Init(t, a.Home.Path("joined"))))
	a.api.Script("wait-in-there", mockapi.Answer(mockapi.Tool("EnterWorktree", map[string]any{"name": "fix"})),
		mockapi.Answer(mockapi.Tool("Bash", map[string]any{"command": "sleep 600", "run_in_background": true})), mockapi.Say("Started."))
	chat.Turn("wait-in-there")
	defer func() {
		chat.Abort()
		a.Home.WaitGone(t, "--input-format")
	}()
	harness.Eventually(t, "the session to be filed under the worktree", func() bool {
		return a.Get(t, "/api/providers/sessions/"+chat.Session).Get("data.checkout.badge").Str == "fix"
	})
	chat.Send("and now?")
	answer := chat.Wait("an answer or a refusal", func(frame gjson.Result) bool {
		return frame.Get("kind").Str == "text" && frame.Get("content").Str == mockapi.DefaultText || strings.Contains(frame.Raw, "Not sent")
	})
	equal(t, "the answer in "+answer.Raw, answer.Get("content").Str, mockapi.DefaultText)
}

func TestAChatWhoseFolderIsGoneSaysSo(t *testing.T) {
	a := shared(t)
	root := gittest.Init(t, a.Home.Path("gone"))
	chat := a.ChatIn(t, a.NewSession(t, root))
	must(t, os.RemoveAll(root))
	chat.Send("hello")
	if text := chat.WaitKind("error").Get("content").Str; !strings.Contains(text, root) {
		t.Errorf("the error is %q", text)
	}
}
