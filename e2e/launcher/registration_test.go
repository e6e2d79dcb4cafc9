package launcher

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

var setupLink = regexp.MustCompile(`http://\S+#setup-token=\w+`)

// recorder is an address that accepts every post, and their count.
func recorder(api *mockapi.Server, path string) (string, *atomic.Int32) {
	var posts atomic.Int32
	api.Handle("POST "+path, func(w http.ResponseWriter, _ *http.Request) {
		posts.Add(1)
		fmt.Fprint(w, `{"ok":true}`)
	})
	return api.URL + path, &posts
}

// register writes the request by hand, as a client may spell its target in ways that Go's does not.
func register(t *testing.T, server *harness.Server, target, token string) int {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	const form = "username=someone&password=long-enough"
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nX-Setup-Token: %s\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: %d\r\n\r\n%s",
		target, token, len(form), form)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode
}

func refusesWithoutTheToken(t *testing.T, server *harness.Server) {
	t.Helper()
	for _, token := range []string{"", "a-guess"} {
		for _, target := range []string{"/api/auth/register", "/API/auth//Register/?x", server.URL + "/api/auth/register", `/api\auth\register#`} {
			if status := register(t, server, target, token); status != http.StatusForbidden {
				t.Fatalf("%s with the token %q: %d", target, token, status)
			}
		}
	}
}

// signUp fills in CloudCLI's form for the first account.
func signUp(page *harness.Page) {
	page.Type("#username", harness.Username)
	page.Type("#password", harness.Password)
	page.Type("#confirmPassword", harness.Password)
	page.Click("button[type=submit]")
}

func signsUpThroughTheLink(t *testing.T, server *harness.Server) {
	t.Helper()
	page := harness.NewPage(t, harness.Phone)
	page.Goto(setupLink.FindString(server.Output()))
	signUp(page)
	page.Wait(`localStorage.getItem("auth-token") && !location.hash`)
}

func TestTheFirstLoginNeedsTheToken(t *testing.T) {
	home, _ := newHome(t)
	home.Install(t, "cloudcli-kit")
	home.Write(t, ".cloudcli/older-file", "")
	first := home.Serve(t, "cloudcli-start")
	link := setupLink.FindString(first.Output())
	first.Stop()
	server := home.Serve(t, "cloudcli-start")
	token := strings.TrimSpace(home.Read(t, ".cloudcli/setup-token"))
	if link != server.URL+"/#setup-token="+token || len(token) < 26 || !strings.Contains(server.Output(), link) {
		t.Fatalf("the link was %q, and then:\n%s", link, server.Output())
	}
	for file, mode := range map[string]os.FileMode{".cloudcli": 0o700, ".cloudcli/setup-token": 0o600} {
		if info, err := os.Stat(home.Path(file)); err != nil || info.Mode().Perm() != mode {
			t.Errorf("%s: %v, %v", file, info.Mode(), err)
		}
	}
	refusesWithoutTheToken(t, server)
	if _, page := server.Do(t, "GET", "/", nil); strings.Contains(page, token) {
		t.Error("the page holds the token")
	}
	home.Write(t, ".local/share/cloudcli/install.json", fmt.Sprintf(`{"format":1,"binDir":%q}`, home.Path("bin")))
	if said := home.Run(t, "cloudcli-kit", "doctor").Stdout; !strings.Contains(said, link) {
		t.Errorf("doctor said:\n%s", said)
	}

	page := harness.NewPage(t, harness.Phone)
	page.Goto(server.URL)
	page.WaitText("body > [role=alert]", "cloudcli-kit doctor")
	signUp(page)
	page.WaitText("form", "~/.cloudcli/setup-token")
	page.Screenshot("setup-without-token")
	page.Eval(fmt.Sprintf("location.href = %q", link))
	page.Wait(`!location.hash && !document.querySelector("body > [role=alert]")`)
	page.Click("button[type=submit]")
	page.Wait(`localStorage.getItem("auth-token")`)

	harness.Eventually(t, "the token to be spent", func() bool {
		_, err := os.Stat(home.Path(".cloudcli/setup-token"))
		return err != nil
	})
	server.Stop()
	for _, said := range []string{home.Launch(t).Output(), home.Run(t, "cloudcli-kit", "doctor").Stdout} {
		if strings.Contains(said, "setup-token") {
			t.Errorf("with an account:\n%s", said)
		}
	}
}

func TestTheLinkWorksWithUpstreamsOwnScript(t *testing.T) {
	home, _ := newHome(t)
	home.Env["CLOUDCLI_FRONTEND"] = "0"
	signsUpThroughTheLink(t, home.Serve(t, "cloudcli-start"))
}

func TestAWrongPasswordIsSaid(t *testing.T) {
	home, _ := newHome(t)
	page := harness.NewPage(t, harness.Phone)
	page.Goto(home.Launch(t).URL)
	page.Type("#username", harness.Username)
	page.Type("#password", "not-the-one")
	page.Click("button[type=submit]")
	page.WaitText("form", "Invalid username or password")
}
