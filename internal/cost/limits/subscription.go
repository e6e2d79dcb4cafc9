package limits

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A Subscription is what Claude Code is signed in to, when an API key does not pay.
type Subscription struct {
	Name       string  // "" when it is not signed in to one
	MonthlyUSD float64 // 0 when the price is not known
}

// ReadSubscription reads the contents of Claude Code's .claude.json.
func ReadSubscription(profile []byte) Subscription {
	account := gjson.GetBytes(profile, "oauthAccount")
	kind, tier := account.Get("organizationType").Str, account.Get("organizationRateLimitTier").Str
	name, isSubscription := strings.CutPrefix(kind, "claude_")
	switch {
	case !isSubscription || name == "":
		return Subscription{}
	case name == "pro":
		return Subscription{"Pro", 20}
	case name == "max" && strings.HasSuffix(tier, "_5x"):
		return Subscription{"Max 5x", 100}
	case name == "max" && strings.HasSuffix(tier, "_20x"):
		return Subscription{"Max 20x", 200}
	}
	return Subscription{Name: strings.ToUpper(name[:1]) + name[1:]}
}
