package saved

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// A Dialect is how one CLI's transcript reads, if each of its rows names its parent.
type Dialect struct {
	Name string
	// Says gives a row's message, or the id that all rows of its reply have. Thinking and tool calls
	// do not count: a resume itself can go on from above those that end a transcript.
	Says func(gjson.Result) (message, reply string)
	Read func(row gjson.Result, emit func(agent.Event))
}

// History reads the new rows, each once, and says where the conversation goes on from an earlier point.
func (d Dialect) History(files []File, from agent.Place, emit func(agent.Event)) (agent.Place, error) {
	c := chain{Dialect: d, files: files, latest: map[string]*said{}}
	return RowsFrom(files, from, func(row Row) (keepsPlace bool) {
		link := c.add(row)
		if row.IsNew && !link.isRepeat {
			if link.forgotten.Text != "" {
				emit(link.forgotten)
			}
			d.Read(row.Result, emit)
		}
		return link.isSaid
	})
}

// A chain follows the rows' parents. It reads the rows before its first only if one of them is needed.
type chain struct {
	Dialect
	files   []File // the transcript is the first
	isWhole bool
	latest  map[string]*said // by a row's id: the last thing said on the way to that row
	head    *said
}

// A said is a message or a reply.
type said struct {
	parent  *said
	depth   int
	reply   string // its message's id, which all its rows have
	message string // its first words
}

// A link is what a row means for the chain.
type link struct {
	isRepeat  bool
	isSaid    bool        // it is a message, or begins a reply
	forgotten agent.Event // a notice of what the row has left behind
}

func (c *chain) add(row Row) link {
	id, parent := row.ID(), row.Get("parentUuid").Str
	if id == "" || row.Get("isSidechain").Bool() {
		return link{}
	}
	from, isKnown := c.latest[parent]
	if !isKnown && !c.isWhole && (row.IsNew || len(c.latest) > 0) {
		c.readBefore(row.At)
		from, isKnown = c.latest[parent]
	}
	if _, isRepeat := c.latest[id]; isRepeat {
		return link{isRepeat: true}
	}
	if row.Get("subtype").Str == "compact_boundary" || parent != "" && !isKnown {
		from = c.head
	}

	next := &said{parent: from, depth: from.length() + 1}
	if next.message, next.reply = c.Says(row.Result); next.message == "" && next.reply == "" {
		c.latest[id] = from
		return link{}
	}
	next.message = agent.Headline(next.message)
	if next.reply != "" && c.head != nil && next.reply == c.head.reply {
		c.latest[id] = c.head
		return link{}
	}
	forgotten := c.describe(c.head, from)
	c.latest[id], c.head = next, next
	return link{isSaid: true, forgotten: forgotten}
}

func (c *chain) readBefore(end int64) {
	*c = chain{Dialect: c.Dialect, files: c.files, isWhole: true, latest: map[string]*said{}}
	for row := range (File{Path: c.files[0].Path, Size: end}).Rows() {
		c.add(row)
	}
}

func (s *said) length() int {
	if s == nil {
		return 0
	}
	return s.depth
}

// describe words what is on the way to left, and not on the way to kept.
func (c *chain) describe(left, kept *said) agent.Event {
	const mostQuoted = 5
	var messages []string
	replies := 0
	for left != kept && left != nil {
		switch {
		case kept.length() > left.depth:
			kept = kept.parent
			continue
		case left.message != "":
			messages = append(messages, "“"+left.message+"”")
		case left.reply != "":
			replies++
		}
		left = left.parent
	}
	if len(messages) == 1 && replies == 0 { // as by Esc in a terminal
		return agent.Event{Kind: agent.Forked, Text: messages[0] + " was withdrawn before the reply."}
	}
	slices.Reverse(messages)
	if more := len(messages) - mostQuoted; more > 0 {
		messages = append(messages[:mostQuoted], humanize.Plural(more, "more message"))
	}
	if replies > 0 {
		messages = append(messages, humanize.Plural(replies, "reply"))
	}
	if len(messages) == 0 {
		return agent.Event{}
	}
	text := fmt.Sprintf("The conversation goes on from an earlier point. %s no longer remembers: %s.", c.Name, strings.Join(messages, ", "))
	return agent.Event{Kind: agent.Forked, Text: text, Failed: true}
}
