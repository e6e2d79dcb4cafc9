package sessions

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
)

// A liveCopy is what the log got from a process as it ran. The agent's transcript is the record, and
// after a Stop or a crash it can hold more than that, or less. Passing it through a liveCopy gives the difference.
type liveCopy struct {
	// isWhole says that the process ended in good order, so the log has all that it did.
	isWhole  bool
	messages []*liveMessage
	items    []*liveItem
	unseen   map[itemKey][]*liveItem // those that the transcript has not matched yet
	callIDs  map[string]string       // the log's, by the transcript's
	// doubtedFrom is the log's offset after the last turn that ended well, or the last change of transcript.
	doubtedFrom, transcriptFrom int64
	hasOtherIDs                 bool // an earlier hub sent the messages
	// isForeign is set once the transcript has shown a message from elsewhere.
	isForeign bool
}

type liveMessage struct {
	agent.Message
	takenAt int64 // 0 unless the log says that the agent has it
	isSaved bool
}

// A liveItem is a whole block, or any other event.
type liveItem struct {
	store.Entry
	isSaved bool
}

type itemKey struct {
	kind agent.Kind
	what string
}

// logPrefix is what the hub, and kimi on its stream, put before a tool call's id.
var logPrefix = regexp.MustCompile(`^[A-Z2-7]{6}:(\d+:)?`)

func keyOf(event agent.Event) itemKey {
	switch event.Kind {
	case agent.ToolCall, agent.Result:
		return itemKey{event.Kind, logPrefix.ReplaceAllString(event.ID, "")}
	case agent.End: // live, an API error ends the turn
		return itemKey{agent.Notice, strings.TrimSpace(event.Text)}
	}
	return itemKey{event.Kind, strings.TrimSpace(event.Text)}
}

// readLive reads the log from where it last agreed with the transcript.
func (s *Session) readLive(mirror store.Mirror, isWhole bool) (*liveCopy, error) {
	live := &liveCopy{
		isWhole: isWhole, hasOtherIDs: mirror.IsUpgraded, unseen: map[itemKey][]*liveItem{}, callIDs: map[string]string{},
		doubtedFrom: mirror.ChangedAt, transcriptFrom: mirror.ChangedAt,
	}
	var block *liveItem
	var text strings.Builder
	err := s.Log.Each(mirror.LogEnd, func(entry store.Entry) {
		switch {
		case entry.Kind == agent.User && entry.ID != "":
			prompt, _ := s.prompt(Message{ID: entry.ID, Text: entry.Text, Files: entry.Files}) // it was accepted once
			live.messages = append(live.messages, &liveMessage{Message: prompt})
		case entry.Kind == agent.Taken || entry.Kind == agent.Returned:
			live.noteFate(entry)
		case entry.From > 0 && block != nil:
			text.WriteString(entry.Text)
			block.Text = text.String()
		default:
			item := &liveItem{Entry: entry}
			if live.items = append(live.items, item); entry.IsPiece() {
				block = item
				text.Reset()
				text.WriteString(entry.Text)
			}
		}
		if entry.Outcome == agent.Done {
			live.doubtedFrom = max(live.doubtedFrom, entry.At)
		}
	})
	for _, item := range live.items {
		key := keyOf(item.Event)
		live.unseen[key] = append(live.unseen[key], item)
		if item.Kind == agent.ToolCall {
			live.callIDs[key.what] = item.ID
		}
	}
	return live, err
}

func (l *liveCopy) noteFate(entry store.Entry) {
	for _, message := range l.messages {
		if message.ID == entry.ID {
			if message.takenAt = 0; entry.Kind == agent.Taken {
				message.takenAt = entry.At
			}
		}
	}
}

// pass adds one of the transcript's events, unless the log has it.
func (l *liveCopy) pass(event agent.Event, add func(agent.Event)) {
	if l.hasOtherIDs && event.Kind == agent.User {
		event.ID = ""
	}
	if event.Kind != agent.ToolCall && event.Kind != agent.Result {
		if l.claim(event, add) {
			return
		}
		l.isForeign = l.isForeign || event.Kind == agent.User && l.isFromElsewhere(event)
		event.ID = ""
	}
	// A turn's end and a command's output are always logged live, in other words than the transcript's.
	isLogged := l.isWhole || event.Kind == agent.End || event.Kind == agent.Output
	if len(l.messages) > 0 && !l.isForeign && isLogged && event.Kind != agent.Forked {
		l.match(event, func(agent.Event) {}) // so that the same words from elsewhere match nothing
		return
	}
	if l.match(event, add) {
		return
	}
	if id, isLive := l.callIDs[event.ID]; isLive {
		event.ID = id
	}
	add(event)
}

// isFromElsewhere is for a message that is not known to be the hub's. A CLI can save a command as its expansion.
func (l *liveCopy) isFromElsewhere(row agent.Event) bool {
	mayBeExpansion := func(m *liveMessage) bool { return m.takenAt > 0 && !m.isSaved && m.IsCommand() }
	return !l.isWhole || row.ID != "" && !(agent.Message{Text: row.Text}).IsCommand() || !slices.ContainsFunc(l.messages, mayBeExpansion)
}

// claim finds the hub's message that a row of the transcript holds.
func (l *liveCopy) claim(row agent.Event, add func(agent.Event)) bool {
	last := slices.IndexFunc(l.messages, func(m *liveMessage) bool {
		hasOnlyText := row.Kind == agent.User && (row.ID == "" || m.IsCommand())
		return !m.isSaved && (row.ID == m.UUID() || hasOnlyText && slices.Equal(strings.Fields(row.Text), strings.Fields(m.Text)))
	})
	for i, message := range l.messages[:last+1] {
		// Claude Code joins the messages that begin a turn together into one row, under the last one's id.
		if i == last || !message.isSaved && row.ID != "" && strings.Contains(row.Text, message.Text+"\n") {
			if message.isSaved = true; message.takenAt == 0 {
				add(agent.Event{Kind: agent.Taken, ID: message.ID})
			}
		}
	}
	return last >= 0
}

// match reports whether the log has an event. A tool call can be logged more than once, as more of it is known.
func (l *liveCopy) match(event agent.Event, add func(agent.Event)) bool {
	if event.IsPiece() {
		return l.matchBlock(event, add)
	}
	key := keyOf(event)
	items := l.unseen[key]
	if len(items) == 0 || key.what == "" {
		return false
	}
	if event.Kind != agent.ToolCall {
		items, l.unseen[key] = items[:1], items[1:]
	}
	for _, item := range items {
		item.isSaved = true
	}
	return true
}

// matchBlock allows for a block that a sub-agent's work has split in the log.
// If the log has only its start, as the agent went on unseen, that is withdrawn.
func (l *liveCopy) matchBlock(whole agent.Event, add func(agent.Event)) bool {
	var parts []*liveItem
	rest := strings.TrimSpace(whole.Text)
	for _, item := range l.items {
		if item.Kind != whole.Kind || item.isSaved || rest == "" {
			continue
		}
		after, goesOn := strings.CutPrefix(rest, strings.TrimSpace(item.Text))
		if !goesOn { // start again from this one
			parts = nil
			after, goesOn = strings.CutPrefix(strings.TrimSpace(whole.Text), strings.TrimSpace(item.Text))
		}
		if rest = strings.TrimSpace(after); goesOn {
			parts = append(parts, item)
		}
	}
	for _, item := range parts {
		if item.isSaved = true; rest != "" {
			add(agent.Event{Kind: agent.Replaced, ID: strconv.FormatInt(item.At, 10)})
		}
	}
	return rest == ""
}

// finish marks what the transcript has turned out to lack.
func (l *liveCopy) finish(add func(agent.Event)) {
	for _, message := range l.messages {
		if !message.isSaved && message.takenAt > 0 && message.takenAt >= l.transcriptFrom && !message.IsCommand() { // a command may leave no row
			add(agent.Event{Kind: agent.Returned, ID: message.ID})
		}
	}
	for _, item := range l.items {
		isAgents := item.Kind == agent.Text || item.Kind == agent.ToolCall && !item.Tool.Nested
		if isAgents && !item.isSaved && !l.isWhole && item.At >= l.doubtedFrom {
			add(agent.Event{Kind: agent.Unsaved, ID: strconv.FormatInt(item.At, 10)})
		}
	}
}
