package claude

import (
	"cmp"
	"context"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
)

// History implements agent.Driver.
func (d *Driver) History(_ context.Context, id, _ string, from agent.Place, emit func(agent.Event)) (agent.Place, error) {
	files := d.transcripts(id)
	chain := chain{files: files, latest: map[string]*said{}}
	return saved.RowsFrom(files, from, func(row saved.Row) (keepsPlace bool) {
		link := chain.add(row)
		if row.IsNew && !link.isRepeat {
			if link.forgotten != "" {
				emit(agent.Event{Kind: agent.Forked, Text: link.forgotten})
			}
			readRow(row.Result, emit)
		}
		return link.isSaid
	})
}

func readRow(row gjson.Result, emit func(agent.Event)) {
	show := func(kind agent.Kind, text string, failed bool) {
		if text != "" {
			emit(agent.Event{Kind: kind, Text: agent.Clip(text), Failed: failed})
		}
	}
	switch read := typed.Read(row); read.Kind {
	case typed.Message, typed.Command, typed.Shell:
		id := cmp.Or(row.Get("attachment.source_uuid").Str, row.Get("uuid").Str)
		emit(agent.Event{Kind: agent.User, ID: id, Text: cmp.Or(read.Text, "[image]")})
	case typed.ShellOutput, typed.CommandOutput:
		show(agent.Output, read.Text, read.Failed)
	case typed.Report:
		show(agent.Notice, read.Text, read.Failed)
	case typed.Interruption:
		emit(agent.Event{Kind: agent.End, Outcome: agent.Stopped, Time: row.Get("timestamp").Time()})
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
