package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
)

// A chain follows the rows' parents, to tell when a transcript repeats itself or goes on from an earlier point.
// It reads the rows before its first only if one of them is needed.
type chain struct {
	files   []saved.File // the transcript is the first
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
	isSaid    bool   // it is a message, or begins a reply
	forgotten string // a notice of what the row has left behind
}

func (c *chain) add(row saved.Row) link {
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
	if read := typed.Read(row.Result); read.Kind == typed.Message || read.Kind == typed.Shell {
		next.message = agent.Headline(cmp.Or(read.Text, "[image]"))
	} else if hasWords(row) {
		next.reply = cmp.Or(row.Get("message.id").Str, id)
	} else {
		c.latest[id] = from
		return link{}
	}
	if next.reply != "" && c.head != nil && next.reply == c.head.reply {
		c.latest[id] = c.head
		return link{}
	}
	forgotten := describe(c.head, from)
	c.latest[id], c.head = next, next
	return link{isSaid: true, forgotten: forgotten}
}

// hasWords passes over thinking and tool calls: a resume itself goes on from above those that end a transcript.
func hasWords(row saved.Row) bool {
	isText := func(block gjson.Result) bool { return block.Get("type").Str == "text" }
	message := row.Get("message")
	return row.Get("type").Str == "assistant" && message.Get("model").Str != "<synthetic>" && slices.ContainsFunc(blocks(message), isText)
}

func (c *chain) readBefore(end int64) {
	*c = chain{files: c.files, isWhole: true, latest: map[string]*said{}}
	for row := range (saved.File{Path: c.files[0].Path, Size: end}).Rows() {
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
func describe(left, kept *said) string {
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
	slices.Reverse(messages)
	if more := len(messages) - mostQuoted; more > 0 {
		messages = append(messages[:mostQuoted], humanize.Plural(more, "more message"))
	}
	if replies > 0 {
		messages = append(messages, humanize.Plural(replies, "reply"))
	}
	if len(messages) == 0 {
		return ""
	}
	return fmt.Sprintf("The conversation goes on from an earlier point. Claude no longer remembers: %s.", strings.Join(messages, ", "))
}
