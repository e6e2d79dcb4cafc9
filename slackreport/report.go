// Package slackreport posts reports that can be read on a phone in two seconds.
//
// Start with a [Report]: [Report.Payload] checks its shape, and [Webhook.Send]
// posts the result to a Workflow Builder trigger or an incoming webhook.
// [Checkout] names the repository and branch that a report is about.
package slackreport

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The shape of a report. A bullet's dash is not counted.
const (
	MaxMessageWords = 14
	MaxBullets      = 5
	MaxBulletWords  = 12
	// MaxLineChars binds every line, so that text without spaces is short too.
	MaxLineChars = 150
)

// A repository's or a branch's name is not the reporter's to shorten, so its limit is far above real ones.
const maxNameChars = 250

// A Report is text as a person or an agent typed it. CRLF, a byte-order mark,
// blank lines and spaces around a line are ignored.
type Report struct {
	Title   string // one line, required
	Message string // one line, required
	Summary string // bullets, each a line that starts with "- "
	Repo    string
	Branch  string
}

// A Problem is one way in which a report breaks the shape.
type Problem struct {
	Field  string // "title", "message", "summary", "repo" or "branch"
	Line   int    // from 1, as typed; 0 when the field as a whole is at fault
	Text   string // the offending line
	Reason string // with the limit
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.Field + " " + p.Reason
	}
	const shown = 60
	text := p.Text
	if runes := []rune(text); len(runes) > shown {
		text = string(runes[:shown]) + "…"
	}
	return fmt.Sprintf("%s line %d %s: %q", p.Field, p.Line, p.Reason, text)
}

// A ShapeError lists all of a report's problems, so that one more try can fix them.
type ShapeError struct{ Problems []Problem }

func (e *ShapeError) Error() string {
	var text strings.Builder
	text.WriteString("the report does not fit its shape:")
	const shown = 60 // more is a log pasted by mistake, which would flood an agent's context
	for _, problem := range e.Problems[:min(shown, len(e.Problems))] {
		text.WriteString("\n  " + problem.String())
	}
	if more := len(e.Problems) - shown; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}

// Payload returns the report with no field empty, or a [*ShapeError]. It never truncates.
func (r Report) Payload() (Payload, error) {
	var payload Payload
	var problems []Problem
	for _, field := range []struct {
		rule
		text string
		into *string
	}{
		{rule{field: "title", required: true, maxLines: 1}, r.Title, &payload.Title},
		{rule{field: "message", required: true, maxLines: 1, maxWords: MaxMessageWords}, r.Message, &payload.Message},
		{rule{field: "summary", bullets: true, maxLines: MaxBullets, maxWords: MaxBulletWords}, r.Summary, &payload.Summary},
		{rule{field: "repo", maxLines: 1, maxChars: maxNameChars}, r.Repo, &payload.Repo},
		{rule{field: "branch", maxLines: 1, maxChars: maxNameChars}, r.Branch, &payload.Branch},
	} {
		clean, found := field.apply(field.text)
		*field.into = clean
		problems = append(problems, found...)
	}
	if len(problems) > 0 {
		return Payload{}, &ShapeError{problems}
	}
	return payload.filled(), nil
}

type rule struct {
	field              string
	required, bullets  bool
	maxLines, maxWords int
	maxChars           int // MaxLineChars unless set
}

// plainSpacing undoes what editors and clipboards do to line ends and spaces.
var plainSpacing = strings.NewReplacer(
	"\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n",
	"\u00a0", " ", "\ufeff", "",
)

// apply returns text without its blank lines and padding, and what is wrong with it.
func (r rule) apply(text string) (string, []Problem) {
	var lines []string
	var problems []Problem
	for i, line := range strings.Split(plainSpacing.Replace(text), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		lines = append(lines, line)
		for _, reason := range r.lineFaults(line, len(lines)) {
			problems = append(problems, Problem{r.field, i + 1, line, reason})
		}
	}
	if r.required && len(lines) == 0 {
		problems = append(problems, Problem{Field: r.field, Reason: "is empty: it is required"})
	}
	return strings.Join(lines, "\n"), problems
}

func (r rule) lineFaults(line string, nth int) []string {
	var faults []string
	switch {
	case nth > r.maxLines && r.bullets:
		faults = append(faults, fmt.Sprintf("is bullet %d, the limit is %d bullets", nth, r.maxLines))
	case nth > r.maxLines:
		faults = append(faults, "is an extra line, the limit is one line")
	}
	if r.bullets {
		var dashed bool
		if line, dashed = strings.CutPrefix(line, "- "); !dashed {
			faults = append(faults, `must start with "- " and then have text`)
		}
	}
	if words := len(strings.Fields(line)); r.maxWords > 0 && words > r.maxWords {
		faults = append(faults, fmt.Sprintf("has %d words, the limit is %d", words, r.maxWords))
	}
	if chars, limit := utf8.RuneCountInString(line), cmp.Or(r.maxChars, MaxLineChars); chars > limit {
		faults = append(faults, fmt.Sprintf("has %d characters, the limit is %d", chars, limit))
	}
	if strings.ContainsFunc(line, unreadable) {
		faults = append(faults, "holds a control character or is not UTF-8")
	}
	return faults
}

func unreadable(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && r != '\t' }
