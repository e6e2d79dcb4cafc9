package acp

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// Catalog implements agent.Driver. Only a session has models and commands, so it opens one that stays empty.
func (d *Driver) Catalog(ctx context.Context, dir string) (agent.Catalog, error) {
	const commandsWait = 5 * time.Second // they follow the response, if at all
	c, err := d.connect(ctx, dir)
	if err != nil {
		return agent.Catalog{}, err
	}
	defer c.cli.Stop(nil)
	var catalog agent.Catalog
	updates := newTranslator(func(e agent.Event) {
		if e.Kind == agent.CatalogIs {
			catalog.Commands = e.Catalog.Commands
		}
	})
	c.handle = func(_ string, frame gjson.Result) bool { return updates.update(frame.Get("params.update")) }
	session, err := c.call(ctx, "session/new", sessionParams("", dir))
	if err != nil {
		return catalog, err
	}
	catalog.Models = readModels(session)
	wait, cancel := context.WithTimeout(ctx, commandsWait)
	defer cancel()
	for catalog.Commands == nil {
		if c.serveOne(wait) != nil {
			catalog.Commands = []agent.Choice{}
		}
	}
	if c.can("delete") {
		_, _ = c.call(ctx, "session/delete", object{"sessionId": session.Get("sessionId").Str}) // an empty one does no harm
	}
	return catalog, nil
}

// Saved implements agent.Driver.
func (d *Driver) Saved(ctx context.Context, dir string) ([]agent.Saved, error) {
	c, err := d.connect(ctx, cmp.Or(dir, d.Home))
	if err != nil {
		return nil, err
	}
	defer c.cli.Stop(nil)
	if !c.can("list") {
		return nil, errors.New("this agent cannot list its sessions")
	}
	params := object{}
	if dir != "" {
		params["cwd"] = dir
	}
	list, err := c.call(ctx, "session/list", params)
	var found []agent.Saved
	for _, s := range list.Get("sessions").Array() {
		if title := agent.Headline(s.Get("title").Str); title != "" && len(found) < agent.MaxSaved {
			found = append(found, agent.Saved{ID: s.Get("sessionId").Str, Dir: s.Get("cwd").Str, Title: title, Updated: s.Get("updatedAt").Time()})
		}
	}
	return found, err
}

// History implements agent.Driver. The agent replays it all, so a place is never needed:
// the hub asks once, as it picks the session up.
func (d *Driver) History(ctx context.Context, id, dir string, _ agent.Place, emit func(agent.Event)) (agent.Place, error) {
	c, err := d.connect(ctx, dir)
	if err != nil {
		return agent.Place{}, err
	}
	defer c.cli.Close()
	c.handle = replay(emit)
	_, err = c.call(ctx, "session/load", sessionParams(id, dir))
	return agent.Place{}, err
}

// replay handles what session/load sends, which has the user's side too.
func replay(emit func(agent.Event)) func(string, gjson.Result) bool {
	updates := newTranslator(emit)
	return func(_ string, frame gjson.Result) bool {
		update := frame.Get("params.update")
		switch update.Get("sessionUpdate").Str {
		case "user_message_chunk":
			emit(agent.Event{Kind: agent.User, Text: strings.TrimSpace(agent.PlainText(update.Get("content")))})
			return true
		case "usage_update", "available_commands_update":
			return true
		}
		return updates.update(update)
	}
}
