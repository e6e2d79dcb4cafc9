package models

import "time"

// Builtin is Anthropic's list prices, as Claude Code 2.1.358 charges them, and those of other makers' coding models.
func Builtin() *Table {
	const small, large = 200_000, million
	t := &Table{models: make(map[string]*Model, 128), spellings: map[string]*Model{}}
	add := func(family string, major, minor, window int, prices ...Price) {
		release := Release{family, major, minor}
		m := &Model{ID: release.ID(), Name: release.Name(), Window: window, Prices: prices}
		t.models[m.ID] = m
	}

	for _, family := range []string{"fable", "mythos"} {
		add(family, 5, 2, large, price(8, 40, 0.20).fast(2))
		add(family, 5, 1, large, price(10, 50, 0.25))
		add(family, 5, 0, large, price(10, 50, 1))
	}

	add("opus", 5, 6, large, price(4, 20, 0.20).fast(2))
	add("opus", 5, 5, large, price(4, 20, 0.20).fast(2))
	add("opus", 5, 0, large, price(5, 25, 0.50).fast(2))
	add("opus", 4, 8, large, price(5, 25, 0.50).fast(2))
	// Fast mode is withdrawn on these two, but old calls used it.
	add("opus", 4, 7, large, price(5, 25, 0.50).fast(6))
	// Long prompts had a premium on the 4.6 models until their million tokens left beta.
	add("opus", 4, 6, small,
		price(5, 25, 0.50).fast(6).above(200_000, rates(10, 37.50, 1)), price(5, 25, 0.50).fast(6).from(2026, time.March, 13))
	add("opus", 4, 5, small, price(5, 25, 0.50))
	add("opus", 4, 1, small, price(15, 75, 1.50))
	add("opus", 4, 0, small, price(15, 75, 1.50))

	add("sonnet", 5, 6, large, price(2, 10, 0.10))
	// Reads were halved between 6 and 9 October; the day is an estimate.
	add("sonnet", 5, 5, large, price(2, 10, 0.20), price(2, 10, 0.10).from(2026, time.October, 8))
	add("sonnet", 5, 0, large, price(2, 10, 0.20))
	add("sonnet", 4, 6, small,
		price(3, 15, 0.30).above(200_000, rates(6, 22.50, 0.60)), price(3, 15, 0.30).from(2026, time.March, 13))
	// Long prompts had a premium until the million-token beta ended.
	for _, minor := range []int{5, 0} {
		add("sonnet", 4, minor, small,
			price(3, 15, 0.30).above(200_000, rates(6, 22.50, 0.60)), price(3, 15, 0.30).from(2026, time.May, 1))
	}
	add("sonnet", 3, 7, small, price(3, 15, 0.30))
	add("sonnet", 3, 5, small, price(3, 15, 0.30))

	add("haiku", 5, 5, large, price(0.10, 0.50, 0.01).above(100_000, rates(0.50, 2.50, 0.05)))
	add("haiku", 4, 5, small, price(1, 5, 0.10))
	add("haiku", 3, 5, small, price(0.80, 4, 0.08))
	t.addVendors()
	return t
}

func (p Price) fast(multiplier float64) Price {
	p.Fast = multiplier
	return p
}

func (p Price) above(tokens int64, r Rates) Price {
	p.LongPrompt = Tier{tokens, r}
	return p
}

func (p Price) from(year int, month time.Month, day int) Price {
	p.From = time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	return p
}
