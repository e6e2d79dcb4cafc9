package usage_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func TestCallsJoinedByDayGiveTheSameDays(t *testing.T) {
	random, zone := rand.New(rand.NewPCG(1, 2)), time.FixedZone("", 5*3600+45*60)
	price := usage.DayPricer(models.Builtin(), usage.Auto, zone)
	var sessions []transcript.Session
	var joined usage.History
	before, after := 0, 0
	for i := range 20 {
		session, at := transcript.Session{ID: fmt.Sprint(i)}, time.Date(2026, 12, 1, i, 0, 0, 0, time.UTC)
		for range 1 + i*i {
			at = at.Add(time.Duration(random.IntN(30)) * time.Minute)
			session.Calls = append(session.Calls, transcript.Call{Time: at, Source: transcript.Reply, Fast: random.IntN(9) == 0, Partial: random.IntN(9) == 0,
				Model: []string{"claude-opus-5", "claude-haiku-5-5", "unheard-of"}[random.IntN(3)], Tokens: transcript.Tokens{Input: 1 + random.Int64N(200_000)}})
		}
		priced, _ := price(&session)
		sessions, joined = append(sessions, session), append(joined, priced)
		before, after = before+len(session.Calls), after+len(priced.Calls)
	}
	want := usage.Price(sessions, models.Builtin(), usage.Auto).Days(zone)
	if diff := cmp.Diff(want, joined.Days(zone), cmpopts.EquateApprox(1e-12, 0)); diff != "" || after > before/3 {
		t.Errorf("%d calls became %d\n%s", before, after, diff)
	}
}
