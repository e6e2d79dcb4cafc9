// Package tab is CloudCLI's Cost tab: the plugin, and the files that it and the sidebar's
// chip read, written from a LiteLLM proxy and this machine's own usage. Start with [Refresh].
package tab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
	"github.com/cloudcli-kit/cloudcli-kit/litellm/page"
)

const (
	// StaleAfter is how long a report stands in for later ones that fail.
	StaleAfter = 30 * time.Minute
	deadline   = 90 * time.Second
)

// A Request is one run.
type Request struct {
	Files     Files
	TokenFile string
	Start     time.Time // the first ledger day; zero for the default
	Now       time.Time // zero for the present
}

// A SettingError is a failure that only the user can fix.
type SettingError struct{ error }

func (e SettingError) Unwrap() error { return e.error }

// Refresh reads both sources and writes the files, one run at a time. When
// only the proxy fails, it returns that error with a document that shows it.
func Refresh(ctx context.Context, s *settings.Settings, req Request) (*Document, error) {
	unlock, err := lock(ctx, s.CacheDir())
	if err != nil {
		return nil, err
	}
	defer unlock()
	if req.Now.IsZero() {
		req.Now = time.Now()
	}

	last, err := req.Files.Read()
	if err != nil {
		last = &Document{}
	}

	r := gather(ctx, s, req, last)
	if ctx.Err() != nil {
		return nil, ctx.Err() // being stopped is no news about the proxy
	}
	doc := newDocument(r, req.Now)
	if r.Failure != nil && doc.OverBudget == nil && last.hasRecentReport(req.Now) {
		return doc, fmt.Errorf("%w\nthe report of %s stays in place", r.Failure, last.GeneratedAt.Format("15:04 UTC"))
	}
	return doc, errors.Join(r.Failure, req.Files.write(r.Page, doc))
}

// A reading is what one run found.
type reading struct {
	page.Page
	otherGateway string // the host of a gateway that tracks no spend
}

func gather(ctx context.Context, s *settings.Settings, req Request, last *Document) reading {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	r := reading{Page: page.Page{GeneratedAt: req.Now}}
	var wg sync.WaitGroup
	wg.Go(func() { r.Local = readLocal(ctx, s, req.Now) })

	switch proxy, err := FindProxy(s, req.TokenFile); {
	case err != nil:
		r.Failure = SettingError{err}
	case proxy == nil:
		r.Notes = []string{"Behind a LiteLLM proxy, set LITELLM_BASE_URL and LITELLM_TOKEN to see its budgets and ledger here too."}
	default:
		r.Report, r.Failure = proxy.report(ctx, litellm.Options{TeamID: strings.TrimSpace(s.Get("LITELLM_TEAM_ID")), Start: req.Start, Now: req.Now})
		if proxy.isOtherGateway(r.Failure, last, req.Now) {
			r.Failure, r.otherGateway = nil, proxy.Host()
			r.Notes = []string{"Claude Code's gateway, " + proxy.Host() + ", is not a LiteLLM proxy with a database, so it has no figures here."}
		} else if proxy.Inferred && errors.Is(r.Failure, litellm.ErrUnreachable) {
			r.Failure = fmt.Errorf("%w; if Claude Code's gateway is not LiteLLM, set LITELLM_BASE_URL=none", r.Failure)
		}
	}
	wg.Wait()
	return r
}

// isOtherGateway goes by the last run too, as an outage must not turn one kind of gateway into the other.
func (p *Proxy) isOtherGateway(failure error, last *Document, now time.Time) bool {
	if errors.Is(failure, litellm.ErrUnreachable) {
		return p.Inferred && last.OtherGateway == p.Host()
	}
	wasLiteLLM := last.hasRecentReport(now) && last.Proxy == p.Host()
	tracksNoSpend := errors.Is(failure, litellm.ErrNotLiteLLM) || errors.Is(failure, litellm.ErrNoDatabase)
	return p.Inferred && tracksNoSpend && !wasLiteLLM
}

func (p *Proxy) report(ctx context.Context, opts litellm.Options) (*litellm.Report, error) {
	if p.unpaired {
		if err := p.Probe(ctx); err != nil {
			return nil, fmt.Errorf("the key was not sent to ANTHROPIC_BASE_URL (set LITELLM_BASE_URL if it is for another host): %w", err)
		}
	}
	return p.Report(ctx, opts)
}

// lock waits for an earlier run. With nowhere to keep a lock it goes ahead, as the files are replaced whole.
func lock(ctx context.Context, dir string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, deadline+10*time.Second)
	defer cancel()
	_ = os.MkdirAll(dir, 0o700)
	file := flock.New(filepath.Join(dir, "cost.lock"))
	if _, err := file.TryLockContext(ctx, 50*time.Millisecond); err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("wait for another cloudcli-cost to finish: %w", err)
	}
	return func() { file.Close() }, nil
}
