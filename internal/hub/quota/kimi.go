package quota

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

const maxReply = 1 << 20

var kimiWindows = []window{
	{"limit5h", limits.FiveHours}, {"limit7d", limits.SevenDays},
	{"monthTotal", limits.Month}, {"monthCode", limits.CodeMonth},
}

// Kimi starts kimi's own web server for a moment and asks that. It refreshes
// its token under its own lock; a second refresher could sign the user out.
func Kimi(launcher *child.Launcher, home string) Source {
	return func(ctx context.Context) (Reading, error) {
		cli, err := launcher.Start(home, "kimi", "web", "--json", "--no-open", "--port", "0")
		if err != nil {
			return Reading{}, err
		}
		defer cli.Stop(nil)
		for {
			select {
			case <-ctx.Done():
				return Reading{}, errors.New("kimi did not answer in time")
			case line, open := <-cli.Lines:
				if !open {
					return Reading{}, cli.Failure()
				}
				if origin := gjson.Get(line, "origin").Str; origin != "" {
					return askKimi(ctx, origin, gjson.Get(line, "token").Str)
				}
			}
		}
	}
}

func askKimi(ctx context.Context, origin, token string) (Reading, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+"/api/v1/oauth/usage", nil)
	if err != nil {
		return Reading{}, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	reply, err := httpclient.Do(httpclient.New(httpclient.Options{}), request, maxReply)
	if err != nil {
		return Reading{}, fmt.Errorf("ask kimi: %w", err)
	}
	return readKimi(gjson.ParseBytes(reply.Body))
}

func readKimi(reply gjson.Result) (Reading, error) {
	var reading Reading
	for _, w := range kimiWindows {
		usage := reply.Get("data.quota.usages." + w.key)
		if used := usage.Get("usedRatio"); used.Type == gjson.Number {
			reading.Limits = append(reading.Limits, limits.Limit{Kind: w.kind, Percent: 100 * used.Num, ResetsAt: usage.Get("resetAt").Time()})
		}
	}
	switch {
	case len(reading.Limits) > 0:
		return reading, nil
	case reply.Get("data.kind").Str == "ok":
		return reading, errors.New("kimi reports no limits for this account")
	}
	reason := cmp.Or(reply.Get("data.message").Str, reply.Get("msg").Str, "its reply was not understood")
	return reading, errors.New("kimi has no quota to show: " + httpclient.Excerpt(reason))
}
