package litellm_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

var set = litellmtest.Set

func start(t *testing.T) (*litellmtest.Proxy, litellm.Client) {
	t.Parallel()
	proxy := litellmtest.Start(t)
	return proxy, litellm.Client{BaseURL: proxy.URL, Token: litellmtest.MemberToken}
}

func report(t *testing.T, client litellm.Client) *litellm.Report {
	t.Helper()
	return reportWith(t, client, litellm.Options{Now: litellmtest.Now})
}

func reportWith(t *testing.T, client litellm.Client, opts litellm.Options) *litellm.Report {
	t.Helper()
	r, err := client.Report(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// near compares money to the cent, as the figures here are written.
func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 0.0051 {
		t.Errorf("%s is %.4f, want %.2f", what, got, want)
	}
}

func find[T any](t *testing.T, list []T, match func(T) bool) T {
	t.Helper()
	i := slices.IndexFunc(list, match)
	if i < 0 {
		t.Fatalf("no such row among %+v", list)
	}
	return list[i]
}

func key(t *testing.T, r *litellm.Report, name string) litellm.Key {
	t.Helper()
	return find(t, r.Keys, func(k litellm.Key) bool { return k.Name == name })
}

func member(t *testing.T, r *litellm.Report, id string) litellm.Member {
	t.Helper()
	return find(t, r.Members, func(m litellm.Member) bool { return m.ID != nil && *m.ID == id })
}

func budget(t *testing.T, r *litellm.Report, scope litellm.Scope) litellm.Budget {
	t.Helper()
	return find(t, r.Budgets, func(b litellm.Budget) bool { return b.Scope == scope })
}

func holdsNoSecret(t *testing.T, proxy *litellmtest.Proxy, text string) {
	t.Helper()
	for _, secret := range proxy.Secrets() {
		if strings.Contains(text, secret) {
			t.Errorf("%q is in %.300s", secret, text)
		}
	}
}

// spend adds a ledger row, daysAgo days before the data's last.
func spend(proxy *litellmtest.Proxy, daysAgo int, user, token, model string, dollars float64) {
	proxy.Rows = append(proxy.Rows, litellmtest.Row{
		Date: litellmtest.Now.AddDate(0, 0, -daysAgo).Format(time.DateOnly),
		User: user, Key: litellmtest.Hash(token), Model: model, Group: model, Spend: dollars,
	})
}

// retire records a hash that is no longer live, and gives it some spend in the cycle.
func retire(proxy *litellmtest.Proxy, user, alias, created string, dollars float64) {
	token := fmt.Sprint("sk-retired-", len(proxy.Rows))
	set(&proxy.Deleted, "keys.-1", map[string]any{
		"token": litellmtest.Hash(token), "key_alias": alias, "user_id": user, "created_at": created, "deleted_at": "2026-10-12T00:00:00Z",
	})
	spend(proxy, 10, user, token, "m", dollars)
}
