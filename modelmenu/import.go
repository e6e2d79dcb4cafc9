package modelmenu

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

// An Imported is a model in a price file that the table lacks, or prices otherwise.
type Imported struct {
	ID  string `json:"id"`
	New bool   `json:"new"`
	// Correction adds a new model, or changes a known one's price from the day of the import.
	Correction models.Correction `json:"correction"`
}

// Import compares LiteLLM's model_prices_and_context_window.json with a table.
// It reads the entries called names, or else Anthropic's own: those of cloud
// providers and resellers carry surcharges.
func Import(priceFile []byte, table *models.Table, now time.Time, names ...string) ([]Imported, error) {
	if !gjson.ValidBytes(priceFile) {
		return nil, errors.New("this is not JSON: give the raw model_prices_and_context_window.json, whole")
	}
	entries := gjson.ParseBytes(priceFile).Map()
	if len(names) == 0 {
		if names = anthropicNames(entries); len(names) == 0 {
			return nil, errors.New("it prices no Anthropic model: give LiteLLM's model_prices_and_context_window.json")
		}
	}
	found, seen := []Imported{}, map[string]bool{}
	for _, name := range names {
		entry, id := entries[name], models.Canonical(name)
		change, ok := readPrice(entry)
		if !ok {
			return nil, fmt.Errorf("it has no token prices for %q: give the name as the file spells it", name)
		}
		if seen[id] || id == "" {
			continue
		}
		seen[id] = true
		known, ok := table.Lookup(name)
		switch {
		case !ok:
			window := max(0, int(entry.Get("max_input_tokens").Int()))
			found = append(found, Imported{id, true, models.Correction{Window: window, Prices: []models.PriceChange{change}}})
		case differs(known.PriceAt(now).Rates, change.RatesChange):
			change.From = now.UTC().Format(time.DateOnly)
			found = append(found, Imported{known.ID, false, models.Correction{Prices: []models.PriceChange{change}}})
		}
	}
	return found, nil
}

// anthropicNames is sorted, which puts an id before its dated spellings.
func anthropicNames(entries map[string]gjson.Result) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), func(name string) bool {
		entry := entries[name]
		_, priced := readRates(entry, "")
		// Reads are most of the tokens and no fixed share of input, so their price cannot be guessed.
		return entry.Get("litellm_provider").Str != "anthropic" || !priced || !entry.Get("cache_read_input_token_cost").Exists()
	})
}

func readPrice(entry gjson.Result) (change models.PriceChange, ok bool) {
	if change.RatesChange, ok = readRates(entry, ""); !ok {
		return change, false
	}
	change.Fast = number(entry.Get("provider_specific_entry.fast"), 1)
	change.USOnly = number(entry.Get("provider_specific_entry.us"), 1)
	change.WebSearch = number(entry.Get("search_context_cost_per_query.search_context_size_medium"), 1)
	entry.ForEach(func(key, _ gjson.Result) bool {
		suffix := strings.TrimPrefix(key.Str, "input_cost_per_token")
		thousands, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(suffix, "_above_"), "k_tokens"), 10, 32)
		if rates, ok := readRates(entry, suffix); ok && err == nil {
			change.LongPrompt = &models.TierChange{Above: new(int64(thousands) * 1000), RatesChange: rates}
		}
		return change.LongPrompt == nil
	})
	return change, true
}

// readRates leaves the hour-long cache write to follow the input: the file has it wrong for some models.
func readRates(entry gjson.Result, suffix string) (models.RatesChange, bool) {
	rate := func(key string) *float64 { return number(entry.Get(gjson.Escape(key+suffix)), 1e6) }
	r := models.RatesChange{
		Input:        rate("input_cost_per_token"),
		Output:       rate("output_cost_per_token"),
		CacheRead:    rate("cache_read_input_token_cost"),
		CacheWrite5m: rate("cache_creation_input_token_cost"),
	}
	if r.CacheRead == nil {
		r.CacheRead = r.Input // no discount is listed
	}
	return r, r.Input != nil && r.Output != nil
}

// number scales a price, without the noise that multiplying leaves in its last digits.
func number(value gjson.Result, scale float64) *float64 {
	n := math.Round(value.Num*scale*1e9) / 1e9
	if value.Type != gjson.Number || n < 0 || math.IsInf(n, 0) {
		return nil
	}
	return &n
}

func differs(have models.Rates, want models.RatesChange) bool {
	return have.Input != *want.Input || have.Output != *want.Output || have.CacheRead != *want.CacheRead
}
