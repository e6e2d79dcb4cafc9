// Package typed tells what the user typed from the other rows that Claude Code writes in the user's name.
// features/shared/typed.js is the same rule in JavaScript, and both run testdata/rows.json.
package typed

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	byTheCLI = regexp.MustCompile(`^\s*(<local-command-|<task-notification>|\[Request interrupted)`)
	command  = regexp.MustCompile(`(?s)<command-name>(.*?)</command-name>(?:.*<command-args>(.*)</command-args>)?`)
)

// Text is what the user typed to make a transcript's row, and whether they did. A picture alone has no text.
func Text(row gjson.Result) (text string, ok bool) {
	// A message that the model took in the middle of a turn is an attachment.
	said, content := row, row.Get("message.content")
	if attachment := row.Get("attachment"); attachment.Get("type").Str == "queued_command" && attachment.Get("commandMode").Str == "prompt" {
		said, content = attachment, attachment.Get("prompt")
	} else if row.Get("type").Str != "user" || row.Get("isCompactSummary").Bool() {
		return "", false
	}
	origin := said.Get("origin.kind")
	if row.Get("isSidechain").Bool() || said.Get("isMeta").Bool() || origin.Exists() && origin.Str != "human" ||
		content.Get(`#(type=="tool_result")`).Exists() {
		return "", false
	}

	text = textOf(content)
	if byTheCLI.MatchString(text) {
		return "", false
	}
	if parts := command.FindStringSubmatch(text); parts != nil && strings.HasPrefix(text, "<command-") {
		text = strings.TrimSpace(parts[1] + " " + parts[2])
	}
	return text, true
}

func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, text := range content.Get(`#(type=="text")#.text`).Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}
