package modelmenu

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

const cliTimeout = 30 * time.Second

// Aliases maps an alias, such as "opus", to the id that Claude Code sends for it.
type Aliases map[string]string

// A CLI is an installed Claude Code.
type CLI struct {
	// Path is the program; by default, "claude" from PATH.
	Path string
	// Env is its environment; nil for this process's own.
	Env []string
}

// Version is what "claude --version" prints.
func (c CLI) Version(ctx context.Context) (string, error) {
	out, err := c.run(ctx, "", "--version")
	return string(bytes.TrimSpace(out)), err
}

// Aliases asks what each alias resolves to under pins. It sends no prompt,
// runs no hook or MCP server and leaves no transcript.
func (c CLI) Aliases(ctx context.Context, pins []Pin) (Aliases, error) {
	env := map[string]string{}
	for _, pin := range pins {
		env[pin.Variable] = pin.Model
	}
	settings, err := json.Marshal(map[string]any{"disableAllHooks": true, "env": env})
	if err != nil {
		return nil, err
	}
	// The list leaves "best" out, so the session is opened on it and asked for its model.
	const requests = `{"type":"control_request","request_id":"list","request":{"subtype":"initialize"}}
{"type":"control_request","request_id":"best","request":{"subtype":"get_settings"}}
`
	out, err := c.run(ctx, requests, "--print", "--input-format=stream-json", "--output-format=stream-json", "--verbose",
		"--model=best", "--no-session-persistence", "--strict-mcp-config", "--setting-sources=user", "--settings", string(settings))
	if err != nil {
		return nil, err
	}
	resolved := readAliases(out)
	if len(resolved) == 0 {
		return nil, errors.New("this Claude Code does not say what its aliases resolve to: update it")
	}
	return resolved, nil
}

func readAliases(frames []byte) Aliases {
	resolved := Aliases{}
	add := func(alias, id string) {
		if id != "" && resolved[alias] == "" {
			resolved[alias] = id
		}
	}
	for frame := range bytes.Lines(frames) {
		answer := gjson.GetBytes(frame, "response.response")
		add("best", answer.Get("applied.model").Str)
		for _, model := range answer.Get("models").Array() {
			value, id := model.Get("value").Str, model.Get("resolvedModel").Str
			// Some accounts are offered a family only as "opus[1m]".
			if plain, long := models.CutLongContext(value); long {
				value = plain
				id, _ = models.CutLongContext(id)
			}
			add(value, id)
		}
	}
	return resolved
}

func (c CLI) run(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, cliTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, cmp.Or(c.Path, "claude"), args...)
	// No project lives in the root folder, so none can add to the answer.
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.WaitDelay = "/", c.Env, strings.NewReader(stdin), time.Second
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("ask Claude Code for its models: %w", cmp.Or(ctx.Err(), err))
	}
	return out, nil
}
