package claude

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
)

// History implements agent.Driver.
func (d *Driver) History(_ context.Context, id, _ string, from agent.Place, emit func(agent.Event)) (agent.Place, error) {
	return saved.Dialect{Name: "Claude", Says: says, Read: readRow}.History(d.transcripts(id), from, emit)
}

func says(row gjson.Result) (message, reply string) {
	if read := typed.Read(row); read.Kind == typed.Message || read.Kind == typed.Shell {
		return cmp.Or(read.Text, "[image]"), ""
	}
	isText := func(block gjson.Result) bool { return block.Get("type").Str == "text" }
	if m := row.Get("message"); row.Get("type").Str == "assistant" && m.Get("model").Str != "<synthetic>" && slices.ContainsFunc(blocks(m), isText) {
		return "", cmp.Or(m.Get("id").Str, row.Get("uuid").Str)
	}
	return "", ""
}

func readRow(row gjson.Result, emit func(agent.Event)) {
	// A message of the hub's can look like any of Claude Code's own rows, so each has its id.
	id := cmp.Or(row.Get("attachment.source_uuid").Str, row.Get("uuid").Str)
	show := func(kind agent.Kind, text string, failed bool) {
		if text != "" {
			emit(agent.Event{Kind: kind, ID: id, Text: agent.Clip(text), Failed: failed})
		}
	}
	switch read := typed.Read(row); read.Kind {
	case typed.Message, typed.Command, typed.Shell:
		emit(agent.Event{Kind: agent.User, ID: id, Text: cmp.Or(read.Text, "[image]")})
	case typed.ShellOutput, typed.CommandOutput:
		show(agent.Output, read.Text, read.Failed)
	case typed.Report:
		show(agent.Notice, read.Text, read.Failed)
	case typed.Interruption:
		emit(agent.Event{Kind: agent.End, ID: id, Outcome: agent.Stopped, Time: row.Get("timestamp").Time()})
	default:
		switch kind := row.Get("type").Str; {
		case row.Get("isSidechain").Bool() || typed.IsFiller(row):
		case kind == "custom-title":
			show(agent.TitleIs, row.Get("customTitle").Str, false)
		case row.Get("isApiErrorMessage").Bool():
			show(agent.Notice, agent.PlainText(row.Get("message.content")), true)
		case kind == "user" || kind == "assistant" || row.Get("subtype").Str == "compact_boundary":
			(&translator{emit: emit}).frame(row)
		}
	}
}
