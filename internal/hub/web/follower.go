package web

import (
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/markdown"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/store"
)

// An item is an event as the page gets it. The pieces of a streamed block are
// merged, and carry the offset of the block's first.
type item struct {
	agent.Event
	At      int64  `json:"at"`
	Extends bool   `json:"extends,omitempty"` // the block; otherwise this is all of it so far
	HTML    string `json:"html,omitempty"`    // a plan, or markdown that is final
	Tail    string `json:"tail,omitempty"`    // markdown that the next item of this block replaces
}

// A batch is the log from Start to End.
type batch struct {
	Items []item `json:"items"`
	Start int64  `json:"start"`
	End   int64  `json:"end"`
	// Fresh marks a page, which replaces what the client has.
	Fresh bool `json:"fresh,omitempty"`
	// Earlier says that there are events before a page.
	Earlier bool `json:"earlier,omitempty"`
}

// A client that lacks more of the log than this gets the last page, and asks for earlier ones if it wants them.
// Picking a session up from a terminal can add hundreds of megabytes at once.
const maxBehind = 1 << 20

// A follower reads one session's log for one client.
type follower struct {
	log    *store.Log
	cursor int64 // 0 until the client has a page

	block int64 // offset of the block that was last sent, or 0
	prose markdown.Stream
}

func (f *follower) page(before int64) (*batch, error) {
	entries, err := f.log.Page(before)
	if err != nil {
		return nil, err
	}
	start := store.Beginning
	if len(entries) > 0 {
		start = entries[0].At
	}
	f.cursor, f.block = before, 0
	return &batch{Items: f.present(entries), Start: start, End: before, Fresh: true, Earlier: start > store.Beginning}, nil
}

// next is what the client lacks, or nil. more is true if that is not yet all.
func (f *follower) next() (b *batch, more bool, err error) {
	end, err := f.log.End()
	if err != nil || f.cursor == end {
		return nil, false, err
	}
	if f.cursor < store.Beginning || f.cursor > end || end-f.cursor > maxBehind {
		b, err := f.page(end)
		return b, false, err
	}
	entries, next, err := f.log.Read(f.cursor, end)
	if err != nil {
		return nil, false, err
	}
	begun, err := f.beginningOfBlock(entries)
	if err != nil {
		return nil, false, err
	}
	b = &batch{Items: f.present(append(begun, entries...)), Start: f.cursor, End: next}
	f.cursor = next
	return b, next < end, nil
}

// beginningOfBlock is for a client that reconnects in the middle of one: the pieces before the cursor.
func (f *follower) beginningOfBlock(entries []store.Entry) (pieces []store.Entry, err error) {
	from := f.cursor
	for _, entry := range entries {
		if entry.From > 0 && entry.From != f.block {
			from = min(from, entry.From)
		}
	}
	for from < f.cursor && err == nil {
		var earlier []store.Entry
		earlier, from, err = f.log.Read(from, f.cursor)
		for _, entry := range earlier {
			if entry.IsPiece() {
				pieces = append(pieces, entry)
			}
		}
	}
	return pieces, err
}

func (f *follower) present(entries []store.Entry) []item {
	items := []item{}
	open := -1 // index of the block that is being merged
	var text strings.Builder
	closeBlock := func() {
		if open < 0 {
			return
		}
		if block := &items[open]; block.Kind == agent.Text {
			f.prose.Write(text.String())
			block.HTML, block.Tail = f.prose.Flush()
		} else {
			block.Text = text.String()
		}
		text.Reset()
	}
	for _, entry := range entries {
		if !entry.IsPiece() {
			items = append(items, wholeItem(entry))
			continue
		}
		if entry.From == 0 || open < 0 {
			closeBlock()
			if entry.From == 0 {
				f.block, f.prose = entry.At, markdown.Stream{}
			}
			open = len(items)
			items = append(items, item{Event: agent.Event{Kind: entry.Kind}, At: f.block, Extends: entry.From != 0})
		}
		text.WriteString(entry.Text)
	}
	closeBlock()
	return items
}

func wholeItem(entry store.Entry) item {
	whole := item{Event: entry.Event, At: entry.At}
	if whole.Ask != nil {
		whole.HTML, whole.Ask.Plan = markdown.HTML([]byte(whole.Ask.Plan)), ""
	}
	return whole
}
