package slackreport

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/httpclient"
)

// A workflow accepts an empty variable and then fails at a later step, so these stand in.
const (
	noText = "—"
	noName = "n/a"
)

// Slack rejects a whole message whose header is longer.
const maxHeaderChars = 150

// A Payload holds the five variables of a Workflow Builder trigger.
// [Report.Payload] makes one that keeps to the limits.
type Payload struct {
	Title   string `json:"title"`
	Message string `json:"message"`
	Summary string `json:"summary"`
	Repo    string `json:"repo"`
	Branch  string `json:"branch"`
	// Link is an optional address that can be tapped. A trigger gets it as the last line of the summary.
	Link string `json:"-"`
}

func (p Payload) filled() Payload {
	or := func(value, standIn string) string { return cmp.Or(strings.TrimSpace(value), standIn) }
	return Payload{or(p.Title, noText), or(p.Message, noText), or(p.Summary, noText), or(p.Repo, noName), or(p.Branch, noName), strings.TrimSpace(p.Link)}
}

// variables is p for a trigger. A workflow reads no markup in a variable, but makes a link of a bare address.
func (p Payload) variables() Payload {
	p.Summary, p.Link = strings.TrimSpace(p.Summary)+"\n"+p.Link, ""
	return p.filled()
}

// slackMessage lays p out in one narrow column, leaving out what only stands in.
func (p Payload) slackMessage() *slack.WebhookMessage {
	p = p.filled()
	title := plainText(p.Title)
	blocks := []slack.Block{slack.NewHeaderBlock(title)}
	if utf8.RuneCountInString(title.Text) > maxHeaderChars {
		blocks[0] = slack.NewSectionBlock(title, nil, nil)
	}
	bullets := strings.ReplaceAll("\n"+p.Summary, "\n- ", "\n• ")[1:]
	for _, text := range []string{p.Message, bullets} {
		if text != noText {
			blocks = append(blocks, slack.NewSectionBlock(plainText(text), nil, nil))
		}
	}
	if p.Link != "" {
		blocks = append(blocks, slack.NewSectionBlock(link(p.Link), nil, nil))
	}
	place := slices.DeleteFunc([]string{p.Repo, p.Branch}, func(name string) bool { return name == noName })
	if len(place) > 0 {
		blocks = append(blocks, slack.NewContextBlock("", plainText(strings.Join(place, " · "))))
	}
	return &slack.WebhookMessage{
		Text:        slackutilsx.EscapeMessage(p.Title + ": " + p.Message), // what the lock screen shows
		Blocks:      &slack.Blocks{BlockSet: blocks},
		UnfurlLinks: new(false),
		UnfurlMedia: new(false),
	}
}

// plainText keeps mentions, links and markup as text, and lets :emoji: through.
func plainText(text string) *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.PlainTextType, slackutilsx.EscapeMessage(text), true, false)
}

// link keeps as text what is no web address: between angle brackets, "!channel" is a mention and "|" begins a label.
func link(address string) *slack.TextBlockObject {
	if _, err := httpclient.ParseURL(address); err != nil {
		return plainText(address)
	}
	markup := "<" + slackutilsx.EscapeMessage(strings.ReplaceAll(address, "|", "%7C")) + ">"
	return slack.NewTextBlockObject(slack.MarkdownType, markup, false, true)
}
