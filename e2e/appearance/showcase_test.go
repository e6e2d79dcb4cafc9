package appearance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

const question = "Checkout times out when the payment API is slow. Find out why and fix it."

// The tildes stand for backticks.
var answer = strings.ReplaceAll(`## The retries had no deadline

~Charge~ tried three times, and each try waited the full **30 s**. Now all of them share one [context](https://pkg.go.dev/context):

~~~go
func (c *Client) Charge(ctx context.Context, order Order) error {
	ctx, cancel := context.WithTimeout(ctx, 8*time.Second) // for all tries together
	defer cancel()
	return retry(ctx, 3, func() error { return c.post(ctx, "/charges", order) })
}
~~~

| Payment API | Before | After |
|---|---|---|
| Healthy | 210 ms | 210 ms |
| Not answering | 90 s, then a blank page | 8 s, then ~ErrPaymentTimeout~ |
`, "~", "`")

// converse holds a conversation with tools, code and a table, and returns its page's path.
func converse(t testing.TB, a app) string {
	t.Helper()
	file := filepath.Join(a.Home.Project, "payment.go")
	if err := os.WriteFile(file, []byte("package shop\n\nconst timeout = 30 * time.Second\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	a.api.Script(question,
		mockapi.Answer(mockapi.Text("I'll start with the client's timeouts."), mockapi.Tool("Read", map[string]any{"file_path": file})),
		mockapi.Answer(mockapi.Tool("Edit", map[string]any{"file_path": file, "old_string": "30 * time.Second", "new_string": "8 * time.Second"})),
		mockapi.Answer(mockapi.Bash("grep -n timeout payment.go")),
		mockapi.Say(answer).WithUsage(mockapi.Usage{Input: 12, CacheRead: 41000, Output: 420}))
	a.SaveTools(t)
	chat := a.Chat(t)
	chat.Turn(question)
	harness.Eventually(t, "the answer in history", func() bool { return strings.Contains(fmt.Sprint(a.History(t, chat.Session)), "ErrPaymentTimeout") })
	return "/session/" + chat.Session
}
