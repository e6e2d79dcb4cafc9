package quota

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
)

func TestABarShowsOnlyWhatIsKnown(t *testing.T) {
	now := time.Now()
	limit := limits.Limit{Kind: limits.SevenDays, Percent: 60, ResetsAt: now.Add(84 * time.Hour)}
	if bar := barOf(limit, now); bar.Pace != limits.Tight || *bar.Used != 0.6 || *bar.Elapsed != 0.5 {
		t.Errorf("halfway: %+v", bar)
	}
	if bar := barOf(limit, limit.ResetsAt); bar.Pace != limits.Unknown || bar.Used != nil || bar.Note == "" {
		t.Errorf("after the reset: %+v", bar)
	}
	limit.ResetsAt = time.Time{}
	if bar := barOf(limit, now); bar.Pace != limits.Unknown || *bar.Used != 0.6 || bar.Elapsed != nil {
		t.Errorf("with no reset time: %+v", bar)
	}
}

func TestProvidersAreAskedOnlyWhileSomeoneLooks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reads := 0
		board := NewBoard(t.Context(), []Provider{{Name: "a", Read: FromLimits(func(context.Context) ([]limits.Limit, error) {
			if reads++; reads > 1 {
				return nil, errors.New("it is down")
			}
			return []limits.Limit{{Kind: limits.FiveHours, Percent: 50}}, nil
		})}})
		look := func() Card {
			board.Cards(time.Now())
			synctest.Wait()
			return board.Cards(time.Now())[0]
		}
		if time.Sleep(time.Hour); reads != 0 {
			t.Fatal("asked with nobody looking")
		}
		look()
		if card := look(); reads != 1 || *card.Bars[0].Used != 0.5 {
			t.Fatalf("%d reads gave %+v", reads, card)
		}
		time.Sleep(time.Hour)
		if card := look(); reads != 2 || card.Note != "it is down" || time.Since(card.AsOf) != time.Hour {
			t.Errorf("%d reads gave %+v", reads, card)
		}
	})
}

func TestKimiNeverGivesAZeroForUnknown(t *testing.T) {
	for _, reply := range []string{`{"data":{"kind":"error","message":"no"}}`, `{"data":{"kind":"ok","quota":{"usages":{"limit5h":{}}}}}`, `<html>`} {
		if reading, err := readKimi(gjson.Parse(reply)); err == nil {
			t.Errorf("%s gave %+v", reply, reading)
		}
	}
}

func TestQwen(t *testing.T) {
	console := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cookie, _ := r.Cookie("login_qwencloud_ticket")
		if cookie.Value == "good" && gjson.Get(r.PostFormValue("params"), "Api").Str == r.URL.Query().Get("api") {
			fmt.Fprint(w, `{"data":{"DataV2":{"data":{"data":{"per1MonthPercentage":0.25,"per1MonthResetTime":1803859200000}}}}}`)
		} else {
			fmt.Fprintf(w, `{"data":{"DataV2":{"data":{"msg":"%s is not logged in"}}}}`, cookie.Value)
		}
	}))
	defer console.Close()
	home, now := t.TempDir(), time.Now()
	read := func(ticket string) Reading {
		reading, err := Qwen(console.URL, ticket, home)(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return reading
	}

	if got := read(" login_qwencloud_ticket=good").Limits; len(got) != 1 || got[0] != (limits.Limit{Kind: limits.Month, Percent: 25, ResetsAt: time.UnixMilli(1803859200000)}) {
		t.Errorf("credits: %+v", got)
	}
	if got := read(""); got.Counts != nil || !strings.Contains(got.Note, "set QWEN_CONSOLE_TICKET") {
		t.Errorf("with nothing: %+v", got)
	}

	ledger := filepath.Join(home, "usage", "token-usage-"+now.Format("2006-01")+".jsonl")
	rows := `{"localDate":"another","totalTokens":100}` + "\n" + `{"localDate":"` + now.Format(time.DateOnly) + `","totalTokens":7}` + "\n" + `{"totalTokens":9`
	if err := errors.Join(os.Mkdir(filepath.Dir(ledger), 0o700), os.WriteFile(ledger, []byte(rows), 0o600)); err != nil {
		t.Fatal(err)
	}
	if got := countQwenTokens(home, now); !slices.Equal(got, []Count{{"today", 7}, {"month", 107}}) {
		t.Errorf("ledger: %v", got)
	}
	if got := read("stale-secret"); got.Counts == nil || !strings.Contains(got.Note, "expired") || strings.Contains(got.Note, "stale-secret") {
		t.Errorf("with an expired ticket: %+v", got)
	}
}
