package litellm

import (
	"fmt"
	"path"
	"time"

	"github.com/tidwall/gjson"
)

// A day is some or all of one date's ledger rows, cut two ways. The cache stores it.
type day struct {
	Date   date
	Total  Usage
	Keys   []keyDay
	Models []ModelUsage
}

type keyDay struct {
	ID       keyID
	Alias    string `json:",omitempty"`
	UserID   string `json:",omitempty"` // from newer proxies only
	Spend    float64
	Requests int64
}

type ledgerPage struct {
	results gjson.Result
	more    bool
	count   int // of pages
}

func parsePage(reply gjson.Result) (page ledgerPage, ok bool) {
	metadata := reply.Get("metadata")
	page = ledgerPage{reply.Get("results"), metadata.Get("has_more").Bool(), int(metadata.Get("total_pages").Int())}
	return page, page.results.IsArray()
}

// names lists the entries of one breakdown, such as the keys' hashes.
func (p ledgerPage) names(breakdown string) []string {
	var names []string
	for _, result := range p.results.Array() {
		for name := range result.Get("breakdown." + breakdown).ForEach {
			names = append(names, name.Str)
		}
	}
	return names
}

func (s *spendReader) parseDays(q ledgerQuery, page ledgerPage) ([]day, error) {
	var days []day
	for _, result := range page.results.ForEach {
		at, err := time.Parse(time.DateOnly, result.Get("date").Str)
		if err != nil || amount(result.Get("metrics.spend")) == nil {
			return nil, s.unreadable(q.route)
		}
		if !q.has(dateOf(at)) {
			continue
		}
		d := day{Date: dateOf(at), Total: parseUsage(result)}
		breakdown := result.Get("breakdown")
		for hash, entry := range breakdown.Get("api_keys").ForEach {
			if only := q.filters.Get("api_key"); only != "" && hash.Str != only {
				return nil, fmt.Errorf("%s ignores the ledger's filter by key, and would show other keys' spend as yours", s.host)
			}
			usage, about := parseUsage(entry), entry.Get("metadata")
			d.Keys = append(d.Keys, keyDay{idOf(hash.Str), s.scrub(about.Get("key_alias").Str), about.Get("user_id").Str, usage.Spend, usage.Requests})
		}
		d.Models = s.parseModels(breakdown, d.Total)
		days = append(days, d)
	}
	return days, nil
}

// parseModels prefers the names that clients ask for, unless the provider's
// names cover more of the day. What has no model is listed under no name.
func (s *spendReader) parseModels(breakdown gjson.Result, total Usage) []ModelUsage {
	const noise = 1e-9
	read := func(field string, rename func(string) string) (models []ModelUsage, rest Usage) {
		rest = total
		for name, entry := range breakdown.Get(field).ForEach {
			model := ModelUsage{s.scrub(rename(name.Str)), parseUsage(entry)}
			models = append(models, model)
			rest.addTimes(model.Usage, -1)
		}
		return models, rest
	}
	models, rest := read("model_groups", func(name string) string { return name })
	if rest.Spend > noise {
		if others, less := read("models", path.Base); less.Spend < rest.Spend-noise {
			models, rest = others, less
		}
	}
	if rest.Spend <= noise {
		rest.Spend = 0
	}
	if rest.Spend > 0 || rest.Requests > 0 {
		models = append(models, ModelUsage{Usage: rest})
	}
	return models
}

func parseUsage(entry gjson.Result) Usage {
	metrics := entry.Get("metrics")
	if !metrics.Exists() {
		metrics = entry // proxies of early 2025
	}
	return Usage{
		Spend:            metrics.Get("spend").Num,
		PromptTokens:     metrics.Get("prompt_tokens").Int(),
		CompletionTokens: metrics.Get("completion_tokens").Int(),
		CacheReadTokens:  metrics.Get("cache_read_input_tokens").Int(),
		CacheWriteTokens: metrics.Get("cache_creation_input_tokens").Int(),
		Requests:         metrics.Get("api_requests").Int(),
		FailedRequests:   metrics.Get("failed_requests").Int(),
	}
}
