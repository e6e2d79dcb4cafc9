package hub_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

// signKimiIn gives kimi an account whose hosts are the mock, and counts the requests for its usage.
func (h *hub) signKimiIn(t *testing.T) *atomic.Int32 {
	base, asked := h.api.URL+"/coding/v1", new(atomic.Int32)
	h.Env["KIMI_CODE_OAUTH_HOST"], h.Env["KIMI_CODE_BASE_URL"] = h.api.URL, base
	hosts := sha256.Sum256(fmt.Appendf(nil, `{"oauthHost":%q,"baseUrl":%q}`, h.api.URL, base))
	name := fmt.Sprintf("kimi-code-env-%x", hosts[:8])
	h.Write(t, ".kimi-code/config.toml", h.Read(t, ".kimi-code/config.toml")+fmt.Sprintf(
		"[providers.\"managed:kimi-code\"]\ntype = \"kimi\"\nbase_url = %q\noauth = { storage = \"file\", key = \"oauth/%s\" }\n", base, name))
	h.Write(t, ".kimi-code/credentials/"+name+".json", string(encode(t, object{
		"access_token": "mock", "refresh_token": "mock", "token_type": "Bearer", "scope": "",
		"expires_at": time.Now().Add(24 * time.Hour).Unix(), "expires_in": 86400,
	})))
	h.api.Handle("GET /coding/v1/usages", func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		w.Write(encode(t, object{"usages": object{
			"limit_5h": object{"used_ratio": "0.12", "reset_time": time.Now().Add(time.Hour)},
			"limit_7d": object{"used_ratio": 0.55, "reset_time": time.Now().Add(84 * time.Hour)},
		}}))
	})
	return asked
}

func TestTheQuotaStrip(t *testing.T) {
	t.Parallel()
	h := newHub(t)
	h.addKimiAndQwen(t)
	h.UseSubscription()
	delete(h.Env, "USAGE_PROVIDERS")
	asked := h.signKimiIn(t)
	p := h.start(t).open(t, "")
	p.WaitText(".card[data-agent=claude]", "–\nclaude ")
	p.WaitText(".card[data-agent=qwen]", "–\nqwen has recorded no tokens")
	p.WaitText(".card[data-agent=kimi] .gauge:has(.easy)", "12%")
	p.WaitText(".card[data-agent=kimi] .gauge:has(.tight)", "55%")
	h.WaitGone(t, "kimi")
	p.look("quota-unknown")

	// 60% is comfortable near a reset, and alarming on the first day of a week.
	h.api.Script("Say hello", mockapi.Say("Hello.").WithLimits(
		mockapi.Limit{Used: 0.6, Resets: time.Now().Add(time.Hour)}, mockapi.Limit{Used: 0.61, Resets: time.Now().Add(6 * 24 * time.Hour)}))
	id := h.create(t, "claude", "ask")
	h.send(t, id, "Say hello")
	h.waitState(t, id, "idle")
	p.Reload()
	p.WaitText(".card[data-agent=claude] .gauge:has(.easy)", "60%")
	p.WaitText(".card[data-agent=claude] .gauge:has(.over)", "61%")
	p.look("quota")
	p.Click(".card")
	p.WaitText("dialog", "well ahead of pace")
	p.look("quota-details")
	if asked.Load() != 1 {
		t.Errorf("kimi's service was asked %d times", asked.Load())
	}
}
