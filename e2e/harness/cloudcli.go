package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

// The account that a Server is given.
const (
	Username = "tester"
	Password = "mock-password"
)

// Package is the folder of the home's CloudCLI, in the default prefix unless Env names another.
func (h *Home) Package() string { return filepath.Join(h.prefix(), pinned.CloudCLIPackage) }

func (h *Home) prefix() string {
	if prefix := h.Env["CLOUDCLI_PREFIX"]; prefix != "" {
		return prefix
	}
	return h.Path(".npm-global")
}

// AddCloudCLI gives the home a stock copy of the pinned CloudCLI, and returns Package.
func (h *Home) AddCloudCLI(t testing.TB) string {
	t.Helper()
	return h.AddCloudCLIVersion(t, pinned.CloudCLIVersion)
}

// AddCloudCLIVersion is AddCloudCLI for any release. Like npm, it replaces the
// one that was there. The copy is the test's own but for node_modules, which is
// a link into the cache: never write through it.
func (h *Home) AddCloudCLIVersion(t testing.TB, version string) string {
	t.Helper()
	source := filepath.Join(Tool(t, pinned.CloudCLI), pinned.CloudCLIPackage)
	modules := filepath.Join(source, "node_modules")
	if version != pinned.CloudCLIVersion {
		source = filepath.Join(Tool(t, pinned.OlderCloudCLI(version)), pinned.CloudCLIPackage)
	}
	entries, err := filepath.Glob(filepath.Join(source, "*"))
	must(t, err)

	pkg := h.Package()
	must(t, os.RemoveAll(pkg))
	copyInto(t, pkg, slices.DeleteFunc(entries, func(entry string) bool { return entry == modules })...)
	must(t, os.Symlink(modules, filepath.Join(pkg, "node_modules")))

	bin := filepath.Join(h.prefix(), "bin", "cloudcli")
	must(t, os.MkdirAll(filepath.Dir(bin), 0o755))
	must(t, os.RemoveAll(bin))
	must(t, os.Symlink(filepath.Join(pkg, gjson.Get(h.Read(t, filepath.Join(pkg, "package.json")), "bin.cloudcli").Str), bin))
	return pkg
}

// NewCloudCLIHome is a home with CloudCLI and claude, and the mock that claude talks to.
func NewCloudCLIHome(t testing.TB) (*Home, *mockapi.Server) {
	t.Helper()
	api := mockapi.Start(t)
	h := NewHome(t)
	h.UseClaude(t, api)
	h.AddCloudCLI(t)
	return h, api
}

// A Server is a running CloudCLI.
type Server struct {
	*Process
	Home  *Home
	URL   string // such as http://127.0.0.1:41234
	Token string // sent with every call, once signed in

	setupToken string
}

// Launch serves the home's CloudCLI through the kit's launcher, and signs in.
// Install first any other command that a feature calls.
func (h *Home) Launch(t testing.TB) *Server {
	t.Helper()
	h.Install(t, "cloudcli-start", "cloudcli-patch")
	return h.Serve(t, "cloudcli-start").SignIn(t)
}

// StartStock serves the home's CloudCLI as its files are, without the launcher, and signs in.
func (h *Home) StartStock(t testing.TB) *Server {
	t.Helper()
	entry := filepath.Join(h.Package(), "dist-server", "server", "index.js")
	return h.serve(t, []string{"HOST=127.0.0.1", "SERVER_PORT=" + h.port(t)}, "node", entry).SignIn(t)
}

// Serve runs a command that ends in CloudCLI listening on PORT, and waits for
// that. It makes no account. A home keeps its port, so a restart has the same URL.
func (h *Home) Serve(t testing.TB, name string, args ...string) *Server {
	t.Helper()
	return h.serve(t, nil, name, args...)
}

func (h *Home) port(t testing.TB) string {
	if h.Env["PORT"] == "" {
		h.Env["PORT"] = strconv.Itoa(FreePort(t))
	}
	return h.Env["PORT"]
}

func (h *Home) serve(t testing.TB, env []string, name string, args ...string) *Server {
	t.Helper()
	s := &Server{Home: h, URL: "http://127.0.0.1:" + h.port(t)}
	cmd := h.Command(name, args...)
	cmd.Env = append(cmd.Env, env...)
	s.Process = Start(t, cmd)
	t.Cleanup(func() {
		if t.Failed() {
			output := s.Output()
			t.Logf("the end of the server's output:\n%s", output[max(0, len(output)-4000):])
		}
	})
	poll(3*Patience, func() bool { return s.Exited() || s.healthy() })
	if s.Exited() || !s.healthy() {
		t.Fatalf("%s did not serve CloudCLI", name)
	}
	return s
}

var client = &http.Client{Timeout: Patience, Transport: &http.Transport{DisableKeepAlives: true}}

func (s *Server) healthy() bool {
	response, err := client.Get(s.URL + "/health")
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// SignIn registers the account and skips the onboarding, or logs in if that has been done.
func (s *Server) SignIn(t testing.TB) *Server {
	t.Helper()
	route := "/api/auth/login"
	if s.Get(t, "/api/auth/status").Get("needsSetup").Bool() {
		route = "/api/auth/register"
		token, _ := os.ReadFile(s.Home.Path(".cloudcli/setup-token")) // a stock server has none
		s.setupToken = strings.TrimSpace(string(token))
	}
	s.Token = s.Post(t, route, map[string]any{"username": Username, "password": Password}).Get("token").Str
	s.Post(t, "/api/user/complete-onboarding", nil)
	return s
}

// Do calls the server, with body as JSON unless it is nil, and returns whatever it answers.
func (s *Server) Do(t testing.TB, method, path string, body any) (status int, text string) {
	t.Helper()
	var data []byte
	if body != nil {
		var err error
		data, err = json.Marshal(body)
		must(t, err)
	}
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(data))
	must(t, err)
	request.Header.Set("Content-Type", "application/json")
	if s.Token != "" {
		request.Header.Set("Authorization", "Bearer "+s.Token)
	} else {
		request.Header.Set("X-Setup-Token", s.setupToken)
	}
	response, err := client.Do(request)
	must(t, err)
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(data)
}

// Get is the JSON answer to a GET that must succeed.
func (s *Server) Get(t testing.TB, path string) gjson.Result {
	t.Helper()
	return s.call(t, http.MethodGet, path, nil)
}

// Post is the JSON answer to a POST that must succeed.
func (s *Server) Post(t testing.TB, path string, body any) gjson.Result {
	t.Helper()
	return s.call(t, http.MethodPost, path, body)
}

func (s *Server) call(t testing.TB, method, path string, body any) gjson.Result {
	t.Helper()
	status, text := s.Do(t, method, path, body)
	if status/100 != 2 {
		t.Fatalf("%s %s: %d %s", method, path, status, text)
	}
	return gjson.Parse(text)
}

// NewSession makes an empty Claude session in a project's folder. Its page is /session/<id>.
func (s *Server) NewSession(t testing.TB, project string) (id string) {
	t.Helper()
	body := map[string]any{"provider": "claude", "projectPath": project, "initialMessage": ""}
	return s.Post(t, "/api/providers/sessions", body).Get("data.sessionId").Str
}

// History is a session's messages, as the page gets them on a reload.
func (s *Server) History(t testing.TB, session string) []gjson.Result {
	t.Helper()
	s.Get(t, "/api/projects") // indexes new transcripts now, ahead of the watcher's next poll
	return s.Get(t, "/api/providers/sessions/"+session+"/messages").Get("data.messages").Array()
}
