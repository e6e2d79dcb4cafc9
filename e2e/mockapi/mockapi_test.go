package mockapi

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// ask sends a conversation whose messages are the user's and the assistant's in turn.
func ask(t *testing.T, s *Server, stream bool, texts ...string) (*http.Response, string) {
	t.Helper()
	var messages []object
	for i, text := range texts {
		messages = append(messages, object{"role": []string{"user", "assistant"}[i%2], "content": []object{{"text": text}}})
	}
	body := encode(object{"model": "m", "stream": stream, "messages": messages})
	response, err := http.Post(s.URL+"/v1/messages?beta=true", "application/json", strings.NewReader(string(body)))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response, string(text)
}

func TestTheLastMarkerPicksTheScript(t *testing.T) {
	s := Start(t)
	s.Script("job-1", Say("a"), Say("b"))
	s.Script("job-10", Say("c"))
	for conversation, want := range map[string]string{
		"job-1":                "a",
		"job-1|job-10|result":  "b",
		"job-1|a|result|b|and": DefaultText,
		"job-1|a|job-10":       "c",
		"job-10 job-1":         "a",
		"hello":                DefaultText,
	} {
		if _, body := ask(t, s, false, strings.Split(conversation, "|")...); gjson.Get(body, "content.0.text").Str != want {
			t.Errorf("%s: got %s, want %q", conversation, body, want)
		}
	}
	if got := len(s.Requests("job-1")); got != 4 {
		t.Errorf("recorded %d requests", got)
	}
}

func TestLateUsageComesOnlyAtTheEnd(t *testing.T) {
	s := Start(t)
	s.Script("late", Say("x").WithUsage(Usage{Input: 2, CacheRead: 41000, Late: true}))
	_, body := ask(t, s, true, "late")
	if start, end, _ := strings.Cut(body, "message_delta"); strings.Contains(start, "cache_read") || !strings.Contains(end, ":41000") {
		t.Error(body)
	}
}

func TestAnErrorCarriesItsHeaders(t *testing.T) {
	s := Start(t)
	s.Script("full", Fail(429, "rate_limit_error", "wait").WithLimits(Limit{1, time.Unix(50, 0)}, Limit{0.5, time.Unix(70, 0)}))
	response, body := ask(t, s, true, "full")
	used := response.Header.Get("anthropic-ratelimit-unified-7d-utilization")
	if response.StatusCode != 429 || used != "0.5" || gjson.Get(body, "error.message").Str != "wait" {
		t.Errorf("got %s, %v, %s", response.Status, response.Header, body)
	}
}
