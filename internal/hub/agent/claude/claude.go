// Package claude drives Claude Code over its stream-json control protocol.
package claude

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/cost/limits"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

const program = "claude"

type object = map[string]any

var nativeModes = map[agent.Mode]string{
	agent.ModePlan:  "plan",
	agent.ModeAsk:   "default",
	agent.ModeEdits: "acceptEdits",
	agent.ModeFull:  "bypassPermissions",
}

// A Driver runs the claude on the PATH.
type Driver struct {
	Launcher  *child.Launcher
	ConfigDir string // Claude Code's own folder
	Home      string
}

// Agent describes Claude Code to the hub.
func (d *Driver) Agent() agent.Agent {
	return agent.Agent{Program: program, Driver: d, Files: d, Allows: map[agent.Mode]string{
		agent.ModePlan:  "Reads and plans. No writes, no shell.",
		agent.ModeAsk:   "Asks before edits and commands, except read-only ones and those your settings allow.",
		agent.ModeEdits: "Edits, moves and removes files in the folder unasked. Asks before other commands.",
		agent.ModeFull:  "Edits and runs anything, unasked.",
	}}
}

func (d *Driver) start(dir string, flags ...string) (*child.Child, error) {
	duplex := []string{program, "-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"}
	return d.Launcher.Start(dir, append(duplex, flags...)...)
}

func controlRequest(id string, request object) object {
	return object{"type": "control_request", "request_id": id, "request": request}
}

// query puts one control request to a process that saves no session and runs none of the user's hooks.
func (d *Driver) query(ctx context.Context, dir, subtype string) (gjson.Result, error) {
	cli, err := d.start(dir, "--no-session-persistence", "--strict-mcp-config", `--settings={"disableAllHooks":true}`)
	if err != nil {
		return gjson.Result{}, err
	}
	defer cli.Stop(nil)
	cli.Send(controlRequest(subtype, object{"subtype": subtype}))
	for {
		select {
		case <-ctx.Done():
			return gjson.Result{}, fmt.Errorf("claude did not answer: %w", ctx.Err())
		case line, open := <-cli.Lines:
			if !open {
				return gjson.Result{}, cli.Failure()
			}
			reply := gjson.Get(line, "response")
			if reply.Get("request_id").Str != subtype {
				continue
			}
			if reply.Get("subtype").Str != "success" {
				return gjson.Result{}, errors.New(reply.Get("error").String())
			}
			cli.Close()
			return reply.Get("response"), nil
		}
	}
}

// Catalog implements agent.Driver.
func (d *Driver) Catalog(ctx context.Context, dir string) (agent.Catalog, error) {
	reply, err := d.query(ctx, dir, "initialize")
	return readCatalog(reply), err
}

func readCatalog(reply gjson.Result) agent.Catalog {
	return agent.Catalog{
		Models:   agent.ReadMenu(reply.Get("models"), "value", "displayName"),
		Commands: agent.ReadMenu(reply.Get("commands"), "name", "name"),
	}
}

// Limits asks Claude Code for the subscription's limits, with no model call.
func (d *Driver) Limits(ctx context.Context) ([]limits.Limit, error) {
	reply, err := d.query(ctx, d.Home, "get_usage")
	if err != nil {
		return nil, err
	}
	return readUsage(reply)
}

func readUsage(reply gjson.Result) ([]limits.Limit, error) {
	found := readLimits(reply.Get("rate_limits"), 1, func(w gjson.Result) time.Time { return w.Get("resets_at").Time() })
	switch {
	case len(found) > 0:
		return found, nil
	case reply.Get("rate_limits_available").Bool():
		return nil, errors.New("claude has no figures yet; they arrive with the next turn")
	default:
		return nil, errors.New("claude reports no subscription limits for this sign-in until a turn brings some")
	}
}

// readLimits multiplies each window's utilization by toPercent.
func readLimits(all gjson.Result, toPercent float64, resets func(window gjson.Result) time.Time) (found []limits.Limit) {
	for _, kind := range []string{limits.FiveHours, limits.SevenDays, limits.OpusWeek, limits.SonnetWeek} {
		window := all.Get(kind)
		if used := window.Get("utilization"); used.Type == gjson.Number {
			found = append(found, limits.Limit{Kind: kind, Percent: used.Num * toPercent, ResetsAt: resets(window)})
		}
	}
	return found
}
