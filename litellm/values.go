package litellm

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"time"

	"github.com/tidwall/gjson"
)

const (
	oneDay  = 24 * time.Hour
	oneWeek = 7 * oneDay
)

// A date is a UTC day, counted from 1970.
type date int

func dateOf(t time.Time) date { return date(t.Truncate(oneDay).Unix() / int64(oneDay/time.Second)) }

func (d date) time() time.Time { return time.Unix(int64(d)*int64(oneDay/time.Second), 0).UTC() }

func (d date) String() string { return d.time().Format(time.DateOnly) }

// firstOpenDay is yesterday, which can still grow: a request counts in the day
// it started, and the proxy writes its ledger in batches.
func firstOpenDay(now time.Time) date { return dateOf(now) - 1 }

// A span is a run of days, both ends included.
type span struct{ From, To date }

func (s span) has(d date) bool { return s.From <= d && d <= s.To }

func (s span) days() int { return int(s.To-s.From) + 1 }

// A keyID stands for a key's hash, which is sensitive, and cannot be turned back into it.
type keyID string

const idLength = 16

func idOf(hash string) keyID {
	if hash == "" {
		return ""
	}
	return keyID(digest(hash)[:idLength])
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// amount tells null, which is no cap, from 0, which is one.
func amount(value gjson.Result) *float64 {
	if value.Type != gjson.Number || math.IsInf(value.Num, 0) || math.IsNaN(value.Num) {
		return nil
	}
	return &value.Num
}

// timestamp is the zero time for null. One with no zone is in UTC.
func timestamp(value gjson.Result) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, value.Str); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}
