package litellm_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

func failure(t *testing.T, client litellm.Client) error {
	t.Helper()
	r, err := client.Report(t.Context(), litellm.Options{Now: litellmtest.Now})
	if err == nil {
		t.Fatalf("no error, and the report %+v", r)
	}
	return err
}

func TestRefusalsNameTheCauseAndAreNotRetried(t *testing.T) {
	for _, tc := range []struct {
		status      int
		reply, says string
	}{
		{401, "unknown_key", "the key is unknown"},
		{401, "blocked_key", "the key is blocked"},
		{401, "not_a_virtual_key", "not a virtual key"},
		{400, "expired_key", "has expired"},
		{400, "no_database", "tracks no spend"},
		{500, "no_database_master_key", "tracks no spend"},
		{403, "llm_api_only_key", "this type of key"},
		{404, "service_user_info", "master key"},
		{400, "team_over_budget", "team team-platform is over budget: $2,512.34 spent against a cap of $2,500.00"},
		{400, "organization_over_budget", "organization acme is over budget: $90,012.50 spent"},
		{429, "member_over_budget", "you are over budget: $3,005.50 spent against a cap of $3,000.00"},
	} {
		t.Run(tc.reply, func(t *testing.T) {
			proxy, client := start(t)
			proxy.Refuse("/", tc.status, tc.reply)
			err := failure(t, client)
			_, over := errors.AsType[*litellm.OverBudgetError](err)
			if !strings.Contains(err.Error(), tc.says) || over != strings.Contains(tc.reply, "budget") || errors.Is(err, litellm.ErrNotLiteLLM) {
				t.Errorf("error %q, want %q", err, tc.says)
			}
			holdsNoSecret(t, proxy, err.Error())
			if asked := proxy.TakeRequests(); len(asked) != 1 {
				t.Errorf("asked for %v", asked)
			}
		})
	}
}

func TestADatabaseOutageIsRetried(t *testing.T) {
	proxy, client := start(t)
	var seen sync.Map
	proxy.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		_, again := seen.LoadOrStore(r.RequestURI, true)
		if !again {
			litellmtest.WriteError(w, 401, "db_down")
		}
		return !again
	})
	near(t, "the team's cycle", report(t, client).Team.Ledger.Cycle, 927.82)
}

func TestALastingOutageFailsTheReport(t *testing.T) {
	for _, route := range []string{"/key/info", "/user/info", "/user/daily"} {
		t.Run(route, func(t *testing.T) {
			proxy, client := start(t)
			proxy.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				if !strings.HasPrefix(r.URL.Path, route) {
					return false
				}
				w.Header().Set("Retry-After", "3600")
				litellmtest.WriteError(w, 401, "db_down")
				return true
			})
			if err := failure(t, client); !strings.Contains(err.Error(), "the key is not at fault") {
				t.Errorf("error %q", err)
			}
		})
	}
}

func TestTheContextEndsAReport(t *testing.T) {
	proxy, client := start(t)
	proxy.Intercept(func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true })
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := client.Report(ctx, litellm.Options{}); !errors.Is(err, litellm.ErrUnreachable) {
		t.Errorf("error %v", err)
	}
}

func TestAnUnreadableLedgerIsNoZero(t *testing.T) {
	proxy, client := start(t)
	for _, body := range []string{`{}`, `<html>`, `{"results":[{"date":"2026-10-15","metrics":{"spe`, `{"results":[{"date":"2026-10-15"}]}`} {
		proxy.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			return r.URL.Path == "/user/daily/activity" && written(w, body)
		})
		if err := failure(t, client); !strings.Contains(err.Error(), "other than LiteLLM's JSON") {
			t.Errorf("%s gives %q", body, err)
		}
	}
}

func TestOtherGatewaysAreToldApart(t *testing.T) {
	proxy, client := start(t)
	if err := client.Probe(t.Context()); err != nil {
		t.Errorf("LiteLLM itself: %v", err)
	}
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for status, body := range map[int]string{
		200: `<html>welcome</html>`,
		307: ``,
		401: `{"error":{"message":"bad key ` + client.Token + `","type":"invalid_request_error","param":null,"code":"invalid_api_key"}}`,
		404: `{"type":"error","error":{"type":"not_found_error","message":"Not found"}}`,
	} {
		proxy.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Location", elsewhere.URL)
			w.WriteHeader(status)
			return written(w, body)
		})
		for _, err := range []error{failure(t, client), client.Probe(t.Context())} {
			if !errors.Is(err, litellm.ErrNotLiteLLM) {
				t.Errorf("status %d gives %v", status, err)
			}
		}
		holdsNoSecret(t, proxy, fmt.Sprint(failure(t, client)))
	}
}

func TestBaseURLsAreTrimmed(t *testing.T) {
	proxy, client := start(t)
	for _, suffix := range []string{"/", "/v1", "/anthropic/", "/anthropic/v1/ "} {
		client.BaseURL = proxy.URL + suffix
		near(t, suffix, *report(t, client).Today, 24.52)
	}
}
