package quota

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

// QwenConsole is where Qwen's own console reads a subscription's credits.
const QwenConsole = "https://cs-data.qwencloud.com"

const (
	qwenCookie = "login_qwencloud_ticket"
	qwenAPI    = "zeldaHttp.apikeyMgr./tokenplan/personal/api/v2/usage"
	qwenParams = `{"Api":"` + qwenAPI + `","V":"1.0","Data":{"cornerstoneParam":{"domain":"home.qwencloud.com",` +
		`"consoleSite":"QWENCLOUD","console":"ONE_CONSOLE","xsp_lang":"en-US","protocol":"V2","productCode":"p_efm"}}}`
)

var qwenWindows = []window{{"per5Hour", limits.FiveHours}, {"per1Week", limits.SevenDays}, {"per1Month", limits.Month}}

// Qwen reads the subscription's credits with the console's cookie, or else counts the tokens in qwen's own log under qwenHome.
func Qwen(console, ticket, qwenHome string) Source {
	ticket = strings.TrimPrefix(strings.TrimSpace(ticket), qwenCookie+"=")
	return func(ctx context.Context) (Reading, error) {
		note := "set QWEN_CONSOLE_TICKET to see the subscription's credits"
		if ticket != "" {
			reading, err := askQwen(ctx, console, ticket)
			if err == nil {
				return reading, nil
			}
			note = err.Error()
		}
		counts := countQwenTokens(qwenHome, time.Now())
		if counts == nil {
			note = "qwen has recorded no tokens here this month; " + note
		}
		return Reading{Counts: counts, Note: note}, nil
	}
}

func askQwen(ctx context.Context, console, ticket string) (Reading, error) {
	const route = "product=sfm_bailian&action=IntlBroadScopeAspnGateway"
	form := route + "&region=ap-southeast-1&params=" + url.QueryEscape(qwenParams)
	address := console + "/data/api.json?" + route + "&api=" + url.QueryEscape(qwenAPI)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(form))
	if err != nil {
		return Reading{}, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Cookie", qwenCookie+"="+ticket)
	reply, err := httpclient.Do(httpclient.New(httpclient.Options{}), request, maxReply)
	if err != nil {
		return Reading{}, fmt.Errorf("ask Qwen's console: %w", err)
	}
	if !reply.OK() {
		return Reading{}, fmt.Errorf("the console answered %d", reply.Status)
	}
	return readQwen(gjson.Parse(strings.ReplaceAll(string(reply.Body), ticket, "…")))
}

func readQwen(reply gjson.Result) (Reading, error) {
	var reading Reading
	envelope := reply.Get("data.DataV2.data")
	for _, w := range qwenWindows {
		if used := envelope.Get("data." + w.key + "Percentage"); used.Type == gjson.Number {
			var resets time.Time
			if millis := envelope.Get("data." + w.key + "ResetTime").Int(); millis > 0 {
				resets = time.UnixMilli(millis)
			}
			reading.Limits = append(reading.Limits, limits.Limit{Kind: w.kind, Percent: 100 * used.Num, ResetsAt: resets})
		}
	}
	if len(reading.Limits) > 0 {
		return reading, nil
	}
	reason := cmp.Or(envelope.Get("msg").Str, envelope.Get("code").Str, reply.Get("data.errorMsg").Str, "no reason given")
	return reading, errors.New("the console gave no credits (" + httpclient.Excerpt(reason) + "): QWEN_CONSOLE_TICKET may have expired")
}

// countQwenTokens is nil when qwen has no log for the month.
func countQwenTokens(qwenHome string, now time.Time) []Count {
	file, err := os.Open(filepath.Join(qwenHome, "usage", "token-usage-"+now.Format("2006-01")+".jsonl"))
	if err != nil {
		return nil
	}
	defer file.Close()
	date := now.Format(time.DateOnly)
	today, month := Count{Label: "today"}, Count{Label: "month"}
	for line := range child.ReadLines(file) {
		if !gjson.Valid(line) { // the last may be half written
			continue
		}
		tokens := gjson.Get(line, "totalTokens").Int()
		if month.Tokens += tokens; gjson.Get(line, "localDate").Str == date {
			today.Tokens += tokens
		}
	}
	return []Count{today, month}
}
