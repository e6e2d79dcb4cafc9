package models

import (
	"slices"
	"time"
)

// addVendors adds the list prices of other makers than Anthropic, at their international endpoints.
// docs/models.md has the sources and their dates.
func (t *Table) addVendors() {
	t.addOpenAI()
	t.addGoogle()
	t.addMoonshot()
	t.addAlibaba()
	t.addZAI()
	t.addDeepSeek()
	t.addMiniMax()
}

// add gives each id the prices. Its name is the id as its maker writes it.
func (t *Table) add(prices []Price, names ...string) {
	for _, name := range names {
		m := &Model{ID: bareName(name), Name: name, Prices: slices.Clone(prices)}
		t.models[m.ID] = m
	}
}

func always(p Price) []Price { return []Price{p} }

// plain has no charge for writing to the cache beyond that for input.
func plain(input, output, cacheRead float64) Price {
	return Price{Rates: Rates{input, output, cacheRead, input, input}, Fast: 1, USOnly: 1}
}

// writes sets the rate of a cache write, of any lifetime.
func (p Price) writes(rate float64) Price {
	p.CacheWrite5m, p.CacheWrite1h = rate, rate
	return p
}

// longAbove has the long prompts of OpenAI and Google: twice the input and half as much again for output.
func (p Price) longAbove(tokens int64) Price {
	long := p.Rates.Times(2)
	long.Output = p.Output * 1.5
	return p.above(tokens, long)
}

func (t *Table) addOpenAI() {
	const long = 272_000
	current := func(input, output, cacheRead float64) Price {
		return plain(input, output, cacheRead).writes(input * 1.25).longAbove(long).fast(2)
	}
	astra, sol := current(10, 50, 1), current(2, 10, 0.10)
	t.add(always(current(8, 40, 0.40)), "gpt-6.3-astra", "gpt-6.2-astra")
	t.add(always(astra), "gpt-6-astra")
	t.add(always(astra.times(6)), "gpt-6-astra-ultrafast")
	t.add(always(sol), "gpt-6.2-sol", "gpt-6.1-sol")
	t.add([]Price{sol.times(3), sol.times(6).from(2027, time.March, 1)}, "gpt-6.2-sol-ultrafast")
	t.add(always(sol.times(6)), "gpt-6.1-sol-ultrafast")
	t.add(always(current(2, 10, 0.20)), "gpt-6-sol")
	t.add(always(current(1, 5, 0.05)), "gpt-6.1-terra")
	t.add(always(current(0.10, 0.50, 0.01)), "gpt-6-luna")
	t.add([]Price{current(5, 30, 0.50), current(4, 20, 0.40).from(2026, time.August, 21)}, "gpt-5.6-sol", "gpt-5.6")
	t.add([]Price{current(2.50, 15, 0.25), current(2, 12, 0.20).from(2026, time.July, 30)}, "gpt-5.6-terra")
	t.add([]Price{current(1, 6, 0.10), current(0.20, 1.20, 0.02).from(2026, time.July, 30)}, "gpt-5.6-luna")
	t.add(always(plain(5, 30, 0.50).longAbove(long).fast(2.5)), "gpt-5.5")
	t.add(always(plain(2.50, 15, 0.25).longAbove(long).fast(2)), "gpt-5.4")
	t.add(always(plain(0.75, 4.50, 0.075).fast(2)), "gpt-5.4-mini")
	t.add(always(plain(0.20, 1.25, 0.02)), "gpt-5.4-nano")
	t.add(always(plain(1.75, 14, 0.175).fast(2)), "gpt-5.3-codex", "gpt-5.2-codex", "gpt-5.2")
	t.add(always(plain(1.25, 10, 0.125).fast(2)), "gpt-5.1-codex-max", "gpt-5.1-codex", "gpt-5.1", "gpt-5-codex", "gpt-5")
	t.add(always(plain(0.25, 2, 0.025).fast(1.8)), "gpt-5-mini")
	t.add(always(plain(0.25, 2, 0.025)), "gpt-5.1-codex-mini")
	t.add(always(plain(0.05, 0.40, 0.005)), "gpt-5-nano")
}

func (t *Table) addGoogle() {
	const long = 200_000
	t.add(always(plain(2, 10, 0.10)), "gemini-4-argon")
	t.add([]Price{plain(0.75, 3.75, 0.075), plain(1.50, 7.50, 0.15).from(2027, time.January, 1)}, "gemini-3.8-flash", "gemini-3.7-flash", "gemini-3.6-flash")
	t.add(always(plain(1.50, 9, 0.15)), "gemini-3.5-flash")
	t.add(always(plain(0.30, 2.50, 0.03)), "gemini-3.5-flash-lite", "gemini-2.5-flash")
	t.add(always(plain(2, 12, 0.20).longAbove(long)), "gemini-3.1-pro-preview", "gemini-3.1-pro-preview-customtools", "gemini-3-pro-preview")
	t.add(always(plain(0.25, 1.50, 0.025)), "gemini-3.1-flash-lite", "gemini-3.1-flash-lite-preview")
	t.add(always(plain(0.50, 3, 0.05)), "gemini-3-flash-preview")
	t.add(always(plain(1.25, 10, 0.125).longAbove(long)), "gemini-2.5-pro")
	t.add(always(plain(0.10, 0.40, 0.01)), "gemini-2.5-flash-lite")
}

// addMoonshot has the shorter ids of Kimi Code's subscription too.
func (t *Table) addMoonshot() {
	t.add(always(plain(2, 10, 0.20)), "kimi-k3.1-pro", "k3.1-pro")
	t.add(always(plain(4, 20, 0.20)), "kimi-k3.1-pro-highspeed", "k3.1-pro-highspeed")
	t.add(always(plain(3, 15, 0.30)), "kimi-k3", "k3", "k3-256k")
	t.add(always(plain(0.95, 4, 0.19)), "kimi-k2.7-code")
	t.add(always(plain(1.90, 8, 0.38)), "kimi-k2.7-code-highspeed")
	t.add(always(plain(0.95, 4, 0.16)), "kimi-k2.6")
	t.add(always(plain(0.60, 3, 0.10)), "kimi-k2.5")
	t.add(always(plain(0.60, 2.50, 0.15)), "kimi-k2-thinking", "kimi-k2-0905-preview", "kimi-k2-0711-preview")
	t.add(always(plain(1.15, 8, 0.15)), "kimi-k2-thinking-turbo", "kimi-k2-turbo-preview")
}

func (t *Table) addAlibaba() {
	qwen := func(input, output, cacheRead float64) Price {
		return plain(input, output, cacheRead).writes(input * 1.25)
	}
	step := func(above int64, input, output, cacheRead float64) Tier {
		return Tier{above, qwen(input, output, cacheRead).Rates}
	}
	stepped := func(p Price, tiers ...Tier) []Price {
		p.LongPrompt, p.LongerPrompts = tiers[0], tiers[1:]
		return always(p)
	}
	t.add(always(qwen(2, 6, 0.25)), "qwen3.8-max")
	t.add(always(qwen(0.15, 0.47, 0.016).writes(0.20)), "qwen3.8-flash")
	t.add(always(qwen(2.50, 7.50, 0.50)), "qwen3.7-max")
	t.add(stepped(qwen(0.40, 1.60, 0.08), step(256_000, 1.20, 4.80, 0.24)), "qwen3.7-plus")
	t.add(stepped(qwen(0.03, 0.13, 0.006), step(32_000, 0.10, 0.40, 0.02), step(256_000, 0.20, 0.80, 0.04)), "qwen3.7-flash")
	t.add(stepped(qwen(0.50, 3, 0.05), step(256_000, 2, 6, 0.20)), "qwen3.6-plus")
	t.add(stepped(qwen(0.25, 1.50, 0.025), step(256_000, 1, 4, 0.10)), "qwen3.6-flash")
	t.add(stepped(qwen(0.40, 2.40, 0.04), step(256_000, 0.50, 3, 0.05)), "qwen3.5-plus")
	t.add(always(qwen(0.10, 0.40, 0.01)), "qwen3.5-flash")
	t.add(stepped(qwen(1.20, 6, 0.12), step(32_000, 2.40, 12, 0.24), step(128_000, 3, 15, 0.30)), "qwen3-max")
	t.add(stepped(qwen(1, 5, 0.10), step(32_000, 1.80, 9, 0.18), step(128_000, 3, 15, 0.30), step(256_000, 6, 60, 0.60)), "qwen3-coder-plus")
	t.add(stepped(qwen(0.30, 1.50, 0.06), step(32_000, 0.50, 2.50, 0.10), step(128_000, 0.80, 4, 0.16), step(256_000, 1.60, 9.60, 0.32)), "qwen3-coder-flash")
}

func (t *Table) addZAI() {
	t.add(always(plain(1.40, 4.40, 0.26)), "glm-5.3", "glm-5.2", "glm-5.1")
	t.add(always(plain(0.15, 0.50, 0.03)), "glm-5.3-flash")
	t.add(always(plain(0.37, 1.25, 0.075)), "glm-5.3-flashx")
	t.add(always(plain(1.20, 4, 0.24)), "glm-5-turbo")
	t.add(always(plain(1, 3.20, 0.20)), "glm-5")
	t.add(always(plain(0.60, 2.20, 0.11)), "glm-4.7", "glm-4.6", "glm-4.5")
	t.add(always(plain(0.07, 0.40, 0.01)), "glm-4.7-flashx")
	t.add(always(plain(0.20, 1.10, 0.03)), "glm-4.5-air")
}

func (t *Table) addDeepSeek() {
	const day = 24 * time.Hour
	daily := time.Date(2026, time.August, 16, 16, 0, 0, 0, time.UTC)
	weekdays, cheaper := daily.Add(6*day), time.Date(2026, time.September, 10, 4, 0, 0, 0, time.UTC)
	peaked := func(p Price, from time.Time) Price {
		p.From, p.Peak = from, &Peak{Times: 2, Hours: []int{1, 2, 3, 6, 7, 8, 9}, WeekdaysOnly: !from.Before(weekdays)}
		return p
	}
	first, second, flash, pro := plain(0.14, 0.28, 0.0028), plain(0.22, 0.66, 0.007), plain(0.15, 0.60, 0.003), plain(0.66, 1.98, 0.022)
	t.add(always(peaked(flash, cheaper).from(1, time.January, 1)), "deepseek-flash", "deepseek-v4.1-flash")
	t.add([]Price{first, peaked(second, daily), peaked(second, weekdays), peaked(flash, cheaper)}, "deepseek-v4-flash")
	t.add([]Price{plain(0.435, 0.87, 0.003625), peaked(pro, daily), peaked(pro, weekdays)}, "deepseek-v4-pro")
	// These named V3.2, and then V4 Flash until they were retired in July 2026.
	older := plain(0.28, 0.42, 0.028)
	t.add([]Price{older, first.from(2026, time.April, 24)}, "deepseek-chat", "deepseek-reasoner")
	t.add(always(older), "deepseek-v3.2")
}

func (t *Table) addMiniMax() {
	t.add(always(plain(0.15, 0.60, 0.015)), "MiniMax-M3.1-Flash")
	t.add(always(plain(0.30, 1.20, 0.06).above(512_000, plain(0.60, 2.40, 0.12).Rates)), "MiniMax-M3")
	t.add(always(plain(0.30, 1.20, 0.06).writes(0.375)), "MiniMax-M2.7")
	t.add(always(plain(0.60, 2.40, 0.06).writes(0.375)), "MiniMax-M2.7-highspeed")
	t.add(always(plain(0.30, 1.20, 0.03).writes(0.375)), "MiniMax-M2.5", "MiniMax-M2.1", "MiniMax-M2")
	t.add(always(plain(0.60, 2.40, 0.03).writes(0.375)), "MiniMax-M2.5-highspeed", "MiniMax-M2.1-highspeed")
}
