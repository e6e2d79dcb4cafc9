package qwen

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/procs"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/holder"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
)

func (d driver) Holders() func(id, dir string) holder.Holders {
	inTerminals := map[string][]procs.Process{}
	for _, file := range saved.Find(d.registry, "*.json") {
		entry := file.JSON()
		if p, alive := procs.Find(int(entry.Get("pid").Int())); alive && p.StartedAt().Before(file.Changed.Add(time.Second)) {
			id := entry.Get("sessionId").Str
			inTerminals[id] = append(inTerminals[id], p)
		}
	}
	headless := slices.DeleteFunc(procs.All(), func(p procs.Process) bool { return !isHeadless(p, inTerminals) })

	return func(id, dir string) (holders holder.Holders) {
		isWorking := func(p procs.Process) bool {
			files := d.find(id + ".jsonl")
			return len(files) > 0 && files[0].IsWorking(p.StartedAt(), tellsOfTurn)
		}
		for _, p := range inTerminals[id] {
			holders = append(holders, holder.Holder{Place: holder.Terminal, Working: isWorking(p), Process: p})
		}
		// A qwen that a script runs does not name its session. It may be another's, so it is never ended.
		if holders == nil && slices.ContainsFunc(headless, func(p procs.Process) bool { return p.Dir() == dir && isWorking(p) }) {
			return holder.Holders{{Place: holder.Elsewhere, Working: true}}
		}
		return holders
	}
}

// isHeadless looks at qwen's launcher, which has node in front and the listed process below it.
func isHeadless(p procs.Process, inTerminals map[string][]procs.Process) bool {
	args := p.Args()
	if slices.Contains(args, "--acp") || !slices.ContainsFunc(args[:min(len(args), 2)], func(arg string) bool { return filepath.Base(arg) == "qwen" }) {
		return false
	}
	for _, listed := range inTerminals {
		if slices.ContainsFunc(listed, func(terminal procs.Process) bool { return terminal.Group == p.Group }) {
			return false
		}
	}
	return true
}

func tellsOfTurn(row gjson.Result) (working, sure bool) {
	switch row.Get("type").Str {
	case "user", "tool_result":
		return true, true
	case "assistant":
		return row.Get("message.parts.#(functionCall)").Exists(), true
	}
	return false, false
}
