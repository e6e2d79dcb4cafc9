// Package typed tells what the user typed from the other rows that Claude Code writes in the user's name,
// and says what each of those is. Start with [Read].
// features/shared/typed.js is the same rule in JavaScript, and both run testdata/rows.json.
package typed

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Kind is what a row is. It is empty for a reply, a tool's result, a note for the model and bookkeeping.
type Kind string

// The user typed the first three.
const (
	Message       Kind = "message"        // a picture alone has no text
	Command       Kind = "command"        // "/model opus"
	Shell         Kind = "shell"          // "!ls", which a terminal runs itself
	ShellOutput   Kind = "shell-output"   // stdout, then stderr
	CommandOutput Kind = "command-output" // what a slash command printed
	Report        Kind = "report"         // a background task has ended, or a monitor has seen something
	Interruption  Kind = "interruption"   // the user stopped the turn; it has no text
)

// A Row is plain text, with none of Claude Code's markup and no escape codes.
type Row struct {
	Kind   Kind
	Text   string
	Detail string // of a Report, whose Text is one sentence: an agent's result or a monitor's event
	Failed bool   // a slash command or a background task did
}

var (
	opening = regexp.MustCompile(`^\s*(?:<([a-z-]+)>|(\[Request interrupted))`)
	// Claude Code puts these around a long paste, output that it saved to a file, and a slash command's output.
	pasted      = regexp.MustCompile(`\n?</?pasted_content id="\w+">\n?`)
	persisted   = regexp.MustCompile(`</?persisted-output>`)
	outputTags  = regexp.MustCompile(`</?local-command-std(?:out|err)>`)
	escapeCodes = regexp.MustCompile(`\x1b(?:\[[0-9;:?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])`)
	unescaped   = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
)

// Text is what the user typed to make a transcript's row, and whether they did.
func Text(row gjson.Result) (text string, ok bool) {
	if read := Read(row); read.Kind == Message || read.Kind == Command || read.Kind == Shell {
		return read.Text, true
	}
	return "", false
}

// Read says what a transcript's row is.
func Read(row gjson.Result) Row {
	said, content, origin := row, row.Get("message.content"), "human"
	switch attachment := row.Get("attachment"); {
	case attachment.Get("type").Str == "queued_command": // the model took it in the middle of a turn
		said, content = attachment, attachment.Get("prompt")
		if mode := attachment.Get("commandMode").Str; mode != "prompt" {
			origin = mode
		}
	case row.Get("subtype").Str == "local_command":
		content, origin = row.Get("content"), "cli"
	case row.Get("type").Str != "user" || row.Get("isCompactSummary").Bool():
		return Row{}
	}
	if row.Get("isSidechain").Bool() || said.Get("isMeta").Bool() || content.Get(`#(type=="tool_result")`).Exists() {
		return Row{}
	}
	return readText(textOf(content), cmp.Or(said.Get("origin.kind").Str, origin))
}

func readText(text, origin string) Row {
	var tag string
	if match := opening.FindStringSubmatch(text); match != nil {
		tag = match[1] + match[2]
	}
	switch {
	case tag == "task-notification":
		return Row{
			Kind:   Report,
			Text:   cmp.Or(unescaped.Replace(inside(text, "summary")), "Background task finished"),
			Detail: plain(unescaped.Replace(cmp.Or(inside(text, "result"), inside(text, "event")))),
			Failed: slices.Contains([]string{"failed", "killed"}, inside(text, "status")),
		}
	case origin == "task-notification":
		return Row{Kind: Report, Text: text}
	case origin != "human" && origin != "cli":
		return Row{}
	case tag == "local-command-stdout" || tag == "local-command-stderr":
		return Row{Kind: CommandOutput, Text: plain(outputTags.ReplaceAllString(text, "")), Failed: tag == "local-command-stderr"}
	case strings.HasPrefix(tag, "command-") && inside(text, "command-name") != "":
		return Row{Kind: Command, Text: strings.TrimSpace(inside(text, "command-name") + " " + inside(text, "command-args"))}
	case origin == "cli" || tag == "local-command-caveat":
		return Row{}
	case tag == "bash-input":
		return Row{Kind: Shell, Text: "!" + inside(text, tag)}
	case tag == "bash-stdout" || tag == "bash-stderr":
		both := persisted.ReplaceAllString(inside(text, "bash-stdout"), "") + "\n" + inside(text, "bash-stderr")
		return Row{Kind: ShellOutput, Text: plain(unescaped.Replace(both))}
	case tag == "[Request interrupted":
		return Row{Kind: Interruption}
	}
	return Row{Kind: Message, Text: pasted.ReplaceAllString(text, "")}
}

// IsFiller reports whether a row is what a resume puts in place of a reply or a tool's result that it did not find.
func IsFiller(row gjson.Result) bool {
	content := row.Get("message.content")
	return row.Get("message.model").Str == "<synthetic>" && textOf(content) == "No response requested." ||
		strings.HasPrefix(content.Get("0.content").Str, "[Tool call interrupted: the session ended")
}

// inside is the text from a tag's first opening to its last closing, since not all of it is escaped.
func inside(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	if end := strings.LastIndex(rest, "</"+tag+">"); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimSpace(rest)
}

func plain(output string) string { return strings.TrimSpace(escapeCodes.ReplaceAllString(output, "")) }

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
