package modelmenu

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/config"
)

const (
	maxListSize  = 16 << 20
	maxListPages = 20
)

// A Gateway is a proxy that Claude Code reaches through ANTHROPIC_BASE_URL.
type Gateway struct {
	URL    string
	Header http.Header
	// Client may be nil.
	Client *http.Client
}

// FindGateway reads Claude Code's environment as Claude Code does. It reports
// false when requests go straight to Anthropic or to a cloud provider.
func FindGateway(getenv func(string) string) (Gateway, bool) {
	base := strings.TrimRight(strings.TrimSpace(getenv("ANTHROPIC_BASE_URL")), "/")
	if base == "" || strings.EqualFold(base, "https://api.anthropic.com") || config.UsesCloud(getenv) {
		return Gateway{}, false
	}
	header := http.Header{"Anthropic-Version": {"2023-06-01"}}
	if token := strings.TrimSpace(getenv("ANTHROPIC_AUTH_TOKEN")); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	if key := strings.TrimSpace(getenv("ANTHROPIC_API_KEY")); key != "" {
		header.Set("X-Api-Key", key)
	}
	for line := range strings.Lines(getenv("ANTHROPIC_CUSTOM_HEADERS")) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	return Gateway{URL: base, Header: header}, true
}

// Models is the ids in the gateway's /v1/models: up to 20 pages of 16 MiB.
// Its errors quote nothing from the gateway, which may echo the key.
func (g Gateway) Models(ctx context.Context) ([]string, error) {
	base, err := httpclient.ParseURL(g.URL)
	if err != nil {
		return nil, fmt.Errorf("ANTHROPIC_BASE_URL: %w", err)
	}
	address := base.JoinPath("v1", "models")
	query := address.Query()
	query.Set("limit", "1000")
	ids := []string{}
	for range maxListPages {
		address.RawQuery = query.Encode()
		page, err := g.page(ctx, address)
		if err != nil {
			return nil, fmt.Errorf("list the gateway's models: %w", err)
		}
		for _, id := range page.Get("data.#.id").Array() {
			ids = append(ids, id.Str)
		}
		if !page.Get("has_more").Bool() {
			return ids, nil
		}
		query.Set("after_id", page.Get("last_id").Str)
	}
	return nil, fmt.Errorf("list the gateway's models: more than %d pages", maxListPages)
}

func (g Gateway) page(ctx context.Context, address *url.URL) (gjson.Result, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return gjson.Result{}, err
	}
	maps.Copy(req.Header, g.Header)
	reply, err := httpclient.Do(httpclient.New(httpclient.Options{Base: g.Client}), req, maxListSize)
	switch {
	case err != nil:
		return gjson.Result{}, err
	case !reply.OK():
		return gjson.Result{}, fmt.Errorf("/v1/models answered %d %s", reply.Status, http.StatusText(reply.Status))
	case !gjson.ValidBytes(reply.Body) || !gjson.GetBytes(reply.Body, "data").IsArray():
		return gjson.Result{}, errors.New("/v1/models did not answer with a list")
	}
	return gjson.ParseBytes(reply.Body), nil
}
