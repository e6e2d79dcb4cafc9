package cost_test

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
)

const roundTrip = 200 * time.Millisecond

// busyProxy holds a year of 100,000 team rows. The caller has one key in 23.
func busyProxy(b *testing.B) (proxy *litellmtest.Proxy, today float64) {
	proxy = litellmtest.Start(b)
	proxy.MoveTo(time.Now())
	proxy.Rows, proxy.Delay = nil, roundTrip
	for i := range 100_000 {
		daysAgo, key, model := i%365, i/365/3, fmt.Sprint("model-", i/365%3)
		row := litellmtest.Row{
			Date: time.Now().UTC().AddDate(0, 0, -daysAgo).Format(time.DateOnly), User: fmt.Sprint("u-", key%23), Key: litellmtest.Hash(fmt.Sprint(key)),
			Model: "anthropic/" + model, Group: model, Spend: float64(i%997) / 100, Counts: [7]int64{900_000, 9000, 800_000, 90_000, 40, 40, 0},
		}
		if key%23 == 0 {
			if row.User = "u-ada"; daysAgo == 0 {
				today += row.Spend
			}
		}
		proxy.Rows = append(proxy.Rows, row)
	}
	return proxy, today
}

func get(b *testing.B, url string) (more bool) {
	request, _ := http.NewRequest(http.MethodGet, url, nil)
	request.Header.Set("Authorization", "Bearer "+litellmtest.MemberToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		b.Fatalf("%s: status %d, error %v", url, response.StatusCode, err)
	}
	return gjson.GetBytes(body, "metadata.has_more").Bool()
}

func timed(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

// BenchmarkCostTimerRun times cloudcli-cost beside two clients that ask for one
// thing at a time: one makes the timer run's own requests, and one keeps no
// cache, so it turns the pages of all the days that the report shows.
func BenchmarkCostTimerRun(b *testing.B) {
	proxy, today := busyProxy(b)
	home := harness.NewHome(b)
	home.Install(b, "cloudcli-cost")
	home.Env["LITELLM_BASE_URL"], home.Env["LITELLM_TOKEN"] = proxy.URL, litellmtest.MemberToken
	var report gjson.Result
	run := func() {
		if report = gjson.Parse(home.MustRun(b, "cloudcli-cost", "--json")); math.Abs(report.Get("today").Num-today) > 1e-6 {
			b.Fatalf("today is %v, want %v", report.Get("today"), today)
		}
	}
	var first, later, sameRequests, allPages float64
	for b.Loop() {
		os.RemoveAll(home.Path(".cache"))
		first += timed(run)
		proxy.TakeRequests()
		later += timed(run)
		asked := proxy.TakeRequests()
		sameRequests += timed(func() {
			for _, request := range asked {
				get(b, proxy.URL+request)
			}
		})
		allPages += timed(func() {
			for _, request := range []string{"/key/info", "/user/info", "/key/list?status=deleted", "/team/info?team_id=team-platform"} {
				get(b, proxy.URL+request)
			}
			for route, from := range map[string]string{"user": report.Get("months.@reverse.0.month").Str + "-01", "team": report.Get("team.ledger.days.0.date").Str} {
				pages := fmt.Sprintf("%s/%s/daily/activity?start_date=%s&end_date=9999-12-31&page_size=1000&page=", proxy.URL, route, from)
				for page := 1; get(b, fmt.Sprint(pages, page)); page++ {
				}
			}
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(first/float64(b.N)/roundTrip.Seconds(), "round-trips/first-run")
	b.ReportMetric(later/float64(b.N)/roundTrip.Seconds(), "round-trips/timer-run")
	b.ReportMetric(sameRequests/later, "x-same-requests-in-turn")
	b.ReportMetric(allPages/later, "x-all-pages-in-turn")
}
