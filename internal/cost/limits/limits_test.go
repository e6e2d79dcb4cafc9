package limits

import (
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
	for _, c := range []struct {
		used    float64
		elapsed time.Duration
		want    float64
		hitIn   time.Duration
	}{
		{50, 2 * time.Hour, 125, 2 * time.Hour},
		{20, 2 * time.Hour, 50, 0},
		{4, 2 * time.Hour, 0, 0},
		{50, 20 * time.Minute, 0, 0},
	} {
		percent, hitAt, ok := Limit{Kind: FiveHours, Percent: c.used, ResetsAt: noon.Add(5*time.Hour - c.elapsed)}.Pace(noon)
		if percent != c.want || ok != (c.want > 0) || hitAt.IsZero() != (c.hitIn == 0) || c.hitIn > 0 && hitAt.Sub(noon) != c.hitIn {
			t.Errorf("%+v: got %v, %v, %v", c, percent, hitAt, ok)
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
