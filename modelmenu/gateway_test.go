package modelmenu_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
)

func TestFindGatewayIgnoresDirectRoutes(t *testing.T) {
	for _, vars := range []set{
		{},
		{"ANTHROPIC_BASE_URL": "https://api.anthropic.com/"},
		{"ANTHROPIC_BASE_URL": "http://127.0.0.1:1", "CLAUDE_CODE_USE_BEDROCK": "1"},
	} {
		if _, ok := modelmenu.FindGateway(env(vars)); ok {
			t.Errorf("%v counts as a gateway", vars)
		}
	}
}

func listFrom(t *testing.T, handler http.HandlerFunc) ([]string, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	gateway, _ := modelmenu.FindGateway(env(set{
		"ANTHROPIC_BASE_URL": server.URL + "/team/", "ANTHROPIC_AUTH_TOKEN": "SECRET", "ANTHROPIC_CUSTOM_HEADERS": "X-A: 1\nX-Team: red",
	}))
	return gateway.Models(t.Context())
}

func TestModelsSignsInAndPages(t *testing.T) {
	ids, err := listFrom(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/team/v1/models" || r.Header.Get("Authorization") != "Bearer SECRET" || r.Header.Get("X-Team") != "red":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Query().Get("after_id") == "a":
			fmt.Fprint(w, `{"data":[{"id":"b"}]}`)
		default:
			fmt.Fprint(w, `{"data":[{"id":"a"}],"has_more":true,"last_id":"a"}`)
		}
	})
	if err != nil || !slices.Equal(ids, []string{"a", "b"}) {
		t.Errorf("got %v, %v", ids, err)
	}
}

func TestModelsRefusesWhatIsNoList(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, `bad key SECRET`, "401 Unauthorized"},
		{200, `<html>SECRET`, "did not answer with a list"},
		{200, `{"data":[{"id":"claude-opus-4"},`, "did not answer with a list"},
		{200, `{"data":[],"has_more":true}`, "more than 20 pages"},
	} {
		_, err := listFrom(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: got %v, want %q", c.body, err, c.want)
		}
	}
}
