package slackreport

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func words(n int) string { return strings.TrimSpace(strings.Repeat("w ", n)) }

func TestAReportAtEveryLimitPassesUncut(t *testing.T) {
	want := Payload{strings.Repeat("é", 150), words(14), strings.TrimSpace(strings.Repeat("- "+words(12)+"\n", 5)), "n/a", "n/a", ""}
	for name, save := range map[string]func(string) string{
		"clean":   func(text string) string { return text },
		"windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text+"\n", "\n", "\r\n") },
		"pasted":  func(text string) string { return strings.ReplaceAll(text, " ", "\u00a0") },
		"padded":  func(text string) string { return "\n" + strings.ReplaceAll(text+"\n", "\n", " \t\n\n ") },
	} {
		got, err := Report{Title: save(want.Title), Message: save(want.Message), Summary: save(want.Summary)}.Payload()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference %s", name, err, diff)
		}
	}
}

func TestEveryProblemIsNamedAtOnce(t *testing.T) {
	_, err := Report{
		Title:   "one\u2028two",
		Message: words(15),
		Summary: "- " + words(13) + "\n\n* star\n-\n- " + strings.Repeat("字", 151) + "\n- \x1b[31m\n- sixth",
		Branch:  strings.Repeat("b", 251),
	}.Payload()
	shape, ok := errors.AsType[*ShapeError](err)
	if !ok {
		t.Fatalf("error %v, want a ShapeError", err)
	}
	var got []string
	for _, problem := range shape.Problems {
		reason, _, _ := strings.Cut(problem.String(), `: "`)
		got = append(got, reason)
	}
	want := []string{
		"title line 2 is an extra line, the limit is one line",
		"message line 1 has 15 words, the limit is 14",
		"summary line 1 has 13 words, the limit is 12",
		`summary line 3 must start with "- " and then have text`,
		`summary line 4 must start with "- " and then have text`,
		"summary line 5 has 151 characters, the limit is 150",
		"summary line 6 holds a control character or is not UTF-8",
		"summary line 7 is bullet 6, the limit is 5 bullets",
		"branch line 1 has 251 characters, the limit is 250",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzPayload(f *testing.F) {
	f.Add("title", "message", "- a\r\n\n- b ")
	f.Add("\ufeff", "a\nb", "-")
	f.Fuzz(func(t *testing.T, title, message, summary string) {
		p, err := Report{Title: title, Message: message, Summary: summary}.Payload()
		if err != nil {
			return
		}
		if p.Title == "" || p.Message == "" || p.Summary == "" || strings.Contains(p.Title+p.Message, "\n") ||
			len(strings.Fields(p.Message)) > MaxMessageWords || strings.Count(p.Summary, "\n") >= MaxBullets {
			t.Errorf("accepted %+v", p)
		}
	})
}

func TestAPastedLogGivesAShortError(t *testing.T) {
	_, err := Report{Title: "t", Message: "m", Summary: strings.Repeat("- ok\n", 1005)}.Payload()
	if text := fmt.Sprint(err); strings.Count(text, "\n") != 61 || !strings.HasSuffix(text, "and 940 more") {
		t.Errorf("the error has %d bytes: %.200s", len(text), text)
	}
}
