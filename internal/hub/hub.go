// Package hub is the phone console for claude, kimi and qwen. Start with
// ReadConfig and Serve, which joins the subpackages:
//
//	web       the page, the API and the guards in front of them
//	sessions  messages, turns and what they mean for a session's state
//	agent     the Driver interface and the Event type; the dialects are below it
//	child     the CLIs' processes
//	store     the registry and the logs
//
// Deploy makes it a service, and Doctor checks it.
package hub

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/pairing"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/quota"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/repos"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/sessions"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/tailnet"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/web"
)

// Serve runs the hub until ctx ends, and returns once all its children have gone.
func Serve(ctx context.Context, c Config, log *slog.Logger) error {
	files, err := store.Open(c.DataDir)
	if err != nil {
		return err
	}
	defer files.Close()
	listener, err := net.Listen("tcp", c.address())
	if err != nil {
		return fmt.Errorf("%w: set HUB_PORT to a free port", err)
	}
	defer listener.Close()
	health, err := c.ownHealth()
	if err != nil {
		return err
	}

	for _, err := range c.settings.MisspeltSecrets() {
		log.Warn(strings.ReplaceAll(err.Error(), "\nhint: ", "; "))
	}
	launcher := child.NewLauncher(files.Dir, c.settings.Environ())
	launcher.Sweep() // what a crash left
	defer launcher.Sweep()

	agents, providers := c.agents(launcher)
	board := quota.NewBoard(ctx, providers)
	herald := &herald{config: c, log: log}
	defer herald.sending.Wait()
	recorder := startRecorder(c.settings, log)
	defer recorder.stop()
	manager := sessions.New(sessions.Options{
		Store: files, Agents: agents, DefaultMode: c.DefaultMode, Log: log, Notify: herald.announce, Limits: board.Observe,
		TurnEnded: recorder.turnEnded,
	})
	defer manager.Close()

	var ownName tailnet.NameCache
	routes := &web.Server{
		Sessions: manager, Quota: board, Repos: repos.NewScanner(ctx, c.RepoRoots), Keys: c.Keys(),
		Health: health, Home: c.settings.Home(),
		IsOwnName: func(host string) bool { return host == c.host || ownName.Is(host, time.Now()) },
	}
	server := &http.Server{Handler: routes.Handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	defer context.AfterFunc(ctx, func() { server.Close() })()

	log.Info(`serving; run "cloudcli-hub pair" to pair a browser`, "url", c.LocalURL(), "data", files.Dir)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Keys are the hub's secret and pairing code.
func (c Config) Keys() *pairing.Keys { return &pairing.Keys{Dir: c.DataDir} }
