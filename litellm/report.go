package litellm

import "time"

// A Report is what the caller and their team have spent. A figure that cannot
// be known is nil, and a Gap beside it gives the reason. Days are UTC days,
// written YYYY-MM-DD. Names are other people's text: escape them.
type Report struct {
	GeneratedAt time.Time `json:"generatedAt"`
	Proxy       string    `json:"proxy,omitempty"`   // its host
	Account     string    `json:"account,omitempty"` // whose report this is

	// Today and Yesterday repeat Ledger's figures.
	Today     *float64 `json:"today"`
	Yesterday *float64 `json:"yesterday"`
	Cycle     Cycle    `json:"cycle"`

	// Budgets are the counters. Those that bind the key in use come first.
	Budgets []Budget `json:"budgets,omitempty"`

	Ledger    *Ledger `json:"ledger,omitempty"` // the caller's, over all their keys
	LedgerGap string  `json:"ledgerGap,omitempty"`
	Keys      []Key   `json:"keys,omitempty"`
	Months    []Month `json:"months,omitempty"` // newest first

	Team    *Team    `json:"team,omitempty"`
	Members []Member `json:"members"` // by spend; empty without the team's whole ledger
	Notes   []string `json:"notes,omitempty"`
}

// A Cycle is the budget period that holds the present.
type Cycle struct {
	Start time.Time `json:"start,omitzero"`
	Reset time.Time `json:"reset,omitzero"`
	// FirstDay and LastDay are the UTC days nearest to the period, which ledger figures cover.
	FirstDay string   `json:"firstDay,omitempty"`
	LastDay  string   `json:"lastDay,omitempty"`
	Basis    string   `json:"basis,omitempty"` // what sets it, such as "the 30d budget of team Platform"
	Ledger   *float64 `json:"ledger"`          // the caller's spend in it
}

// Spend is a ledger's sums over the usual windows, all of which end today but for Yesterday.
type Spend struct {
	Today       float64 `json:"today"`
	Yesterday   float64 `json:"yesterday"`
	Week        float64 `json:"week"` // seven days
	SinceMonday float64 `json:"sinceMonday"`
	Cycle       float64 `json:"spend"`
	Requests    int64   `json:"requests"`          // in the cycle
	LastDay     string  `json:"lastDay,omitempty"` // of use, among the days read
}

// Usage is what some ledger rows add up to.
type Usage struct {
	Spend            float64 `json:"spend"`
	PromptTokens     int64   `json:"promptTokens"` // cache reads and writes included
	CompletionTokens int64   `json:"completionTokens"`
	CacheReadTokens  int64   `json:"cacheReadTokens"`
	CacheWriteTokens int64   `json:"cacheWriteTokens"`
	Requests         int64   `json:"requests"`
	FailedRequests   int64   `json:"failedRequests"`
}

// CacheHitRate is the share of prompt tokens read from the cache, or nil with no prompt tokens.
func (u Usage) CacheHitRate() *float64 {
	if u.PromptTokens == 0 {
		return nil
	}
	return new(float64(u.CacheReadTokens) / float64(u.PromptTokens))
}

// Add adds other to u.
func (u *Usage) Add(other Usage) { u.addTimes(other, 1) }

func (u *Usage) addTimes(other Usage, sign int64) {
	u.Spend += float64(sign) * other.Spend
	u.PromptTokens += sign * other.PromptTokens
	u.CompletionTokens += sign * other.CompletionTokens
	u.CacheReadTokens += sign * other.CacheReadTokens
	u.CacheWriteTokens += sign * other.CacheWriteTokens
	u.Requests += sign * other.Requests
	u.FailedRequests += sign * other.FailedRequests
}

// ModelUsage is one model's part of a ledger. Requests that failed before they reached a model have no name.
type ModelUsage struct {
	Model string `json:"model"`
	Usage
}

// A Ledger is where one user's or one team's money went.
type Ledger struct {
	Spend
	Usage  Usage        `json:"usage"`  // in the cycle
	Models []ModelUsage `json:"models"` // in the cycle, by spend
	Days   []Day        `json:"days"`   // every day of the cycle so far, and some before a young one
}

// A Day is one day's spend.
type Day struct {
	Date   string             `json:"date"`
	Spend  float64            `json:"spend"`
	Models map[string]float64 `json:"models,omitempty"`
}

// A Month is one calendar month of the caller's ledger.
type Month struct {
	Month string `json:"month"`          // YYYY-MM
	From  string `json:"from,omitempty"` // the first day read, when that is not the 1st
	Usage
}

// KeyState says whether a key can still spend.
type KeyState string

// A deleted key has no counter left: only the ledger remembers it.
const (
	KeyLive    KeyState = "live"
	KeyBlocked KeyState = "blocked"
	KeyExpired KeyState = "expired"
	KeyDeleted KeyState = "deleted"
	KeyUnknown KeyState = "unknown" // in the ledger, while the proxy withholds the list of keys
)

// A Key is one of the caller's keys, under all the hashes that it has had.
type Key struct {
	Name        string   `json:"name"`
	State       KeyState `json:"state"`
	InUse       bool     `json:"inUse,omitempty"` // it made this report
	Regenerated bool     `json:"regenerated,omitempty"`
	Counter     *Budget  `json:"counter"` // nil once deleted
	Ledger      *Spend   `json:"ledger"`
}

// A Team is the caller's team. Its counter is among the report's budgets.
type Team struct {
	ID     string  `json:"id"`
	Name   string  `json:"name"`
	Ledger *Ledger `json:"ledger"`
	Gap    string  `json:"gap,omitempty"`
}

// A Member is one person's part of the team's ledger, or that of keys with no known owner.
type Member struct {
	ID   *string  `json:"id"`   // the user's; nil with no known owner
	Name string   `json:"name"` // an email, else the id, else a key's alias
	You  bool     `json:"you,omitempty"`
	Keys []string `json:"keys,omitempty"` // those used in the cycle
	Spend
	// Guessed is the part of the cycle's spend that is this member's only by a retired key's alias.
	Guessed     float64  `json:"guessed,omitempty"`
	GuessedKeys []string `json:"guessedKeys,omitempty"`
}
