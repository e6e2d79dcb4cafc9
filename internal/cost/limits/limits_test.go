package limits

import (
	"math"
	"path/filepath"
	"testing"
	"time"
)

var noon = time.Date(2027, 1, 6, 12, 0, 0, 0, time.UTC)

func TestStoreKeepsTheLatestReadingAndTheDaysFirst(t *testing.T) {
	store := Store(filepath.Join(t.TempDir(), "new", "limits.json"))
	resets := noon.Add(72 * time.Hour)
	save := func(percent float64, at time.Time) Limit {
		t.Helper()
		if err := store.Save([]Limit{{Kind: SevenDays, Percent: percent, ResetsAt: resets}}, at); err != nil {
			t.Fatal(err)
		}
		return store.Load(noon)[0]
	}
	save(10, noon.Add(-20*time.Hour))
	save(30, noon.Add(-3*time.Hour))
	save(60, noon)
	if got := save(35, noon.Add(-time.Hour)); got.Percent != 60 || got.UsedToday(noon) != 30 {
		t.Errorf("after an idle session's old reading: %+v", got)
	}
	if used := store.Load(noon)[0].UsedToday(noon.Add(24 * time.Hour)); used != 0 {
		t.Errorf("yesterday's use counts today: %v", used)
	}
	if left := store.Load(resets); len(left) != 0 {
		t.Errorf("a window that has reset is kept: %+v", left)
	}
	resets = resets.Add(7 * 24 * time.Hour)
	if got := save(2, noon.Add(time.Hour)); got.UsedToday(noon) != 0 {
		t.Errorf("a new window keeps the old one's start: %+v", got)
	}
}

func TestReadingWithNoResetTimeLastsADay(t *testing.T) {
	store := Store(filepath.Join(t.TempDir(), "limits.json"))
	if err := store.Save([]Limit{{Kind: "spend_limit", Percent: 99}}, noon); err != nil {
		t.Fatal(err)
	}
	if soon, late := store.Load(noon.Add(23*time.Hour)), store.Load(noon.Add(25*time.Hour)); len(soon) != 1 || len(late) != 0 {
		t.Errorf("got %v, and then %v", soon, late)
	}
}

func TestPace(t *testing.T) {
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		kind      string
		used      float64
		left      time.Duration
		verdict   Verdict
		atReset   float64
		runsOutIn time.Duration
	}{
		"lasts":               {FiveHours, 20, 3 * time.Hour, Easy, 50, 0},
		"a little ahead":      {FiveHours, 50, 3 * time.Hour, Tight, 125, 2 * time.Hour},
		"well ahead":          {SevenDays, 50, 5 * day, Over, 175, 2 * day},
		"a first small use":   {SevenDays, 3, week - time.Minute, Easy, 20, 0},
		"a first heavy use":   {FiveHours, 75, 290 * time.Minute, Over, 500, 50 * time.Minute},
		"half of a month":     {Month, 25, 31 * day / 2, Easy, 50, 0},
		"an unknown length":   {"spend_limit", 50, day, Unknown, 0, 0},
		"unknown and used up": {"spend_limit", 100, day, Over, 0, 0},
	} {
		got := Limit{Kind: c.kind, Percent: c.used, ResetsAt: noon.Add(c.left)}.Pace(noon)
		var runsOutIn time.Duration
		if !got.RunsOutAt.IsZero() {
			runsOutIn = got.RunsOutAt.Sub(noon).Round(time.Second)
		}
		if got.Verdict != c.verdict || math.Abs(got.AtReset-c.atReset) > 1e-9 || runsOutIn != c.runsOutIn {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestReadSubscription(t *testing.T) {
	for profile, want := range map[string]Subscription{
		`{"oauthAccount":{"organizationType":"claude_pro"}}`:                                                      {"Pro", 20},
		`{"oauthAccount":{"organizationType":"claude_max","organizationRateLimitTier":"default_claude_max_20x"}}`: {"Max 20x", 200},
		`{"oauthAccount":{"organizationType":"claude_team"}}`:                                                     {"Team", 0},
		`{"theme":"dark"}`: {},
	} {
		if got := ReadSubscription([]byte(profile)); got != want {
			t.Errorf("%s: got %+v", profile, got)
		}
	}
}
