// Package transcripttest writes Claude Code transcript rows for tests.
package transcripttest

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Start is the time that rows count from.
var Start = time.Date(2026, 12, 10, 10, 0, 0, 0, time.UTC)

// A Reply is an assistant row. Its zero fields get usable values.
type Reply struct {
	ID, Session, Model, Directory string
	After                         time.Duration // since Start
	Input, Output, Read, Write    int
	Usage, Fields                 string // more JSON members, each with a comma before it
}

func (r Reply) String() string {
	return fmt.Sprintf(`{"parentUuid":null,"message":{"model":%q,"id":%q,"content":[{"type":"text","text":"private words"}],`+
		`"usage":{"input_tokens":%d,"output_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d%s}},`+
		`"type":"assistant","timestamp":%q,"cwd":%q,"sessionId":%q%s}`+"\n",
		cmp.Or(r.Model, "claude-opus-5"), cmp.Or(r.ID, "msg-"+r.Session+r.After.String()), r.Input, r.Output, r.Read, r.Write, r.Usage,
		stamp(r.After), cmp.Or(r.Directory, "/home/dev/shop"), cmp.Or(r.Session, "one"), r.Fields)
}

// Prompt is a user row.
func Prompt(after time.Duration, directory, text string) string {
	return fmt.Sprintf(`{"parentUuid":null,"type":"user","message":{"content":%q},"timestamp":%q,"cwd":%q}`+"\n", text, stamp(after), directory)
}

// CostState is Claude Code's own total. Models are the members of its modelUsage.
func CostState(session, models string) string {
	return fmt.Sprintf(`{"type":"cost-state","sessionId":%q,"startTime":%d,"modelUsage":{%s}}`+"\n", session, Start.UnixMilli(), models)
}

// Compaction is the row that marks one.
func Compaction(after time.Duration) string {
	return fmt.Sprintf(`{"type":"system","subtype":"compact_boundary","timestamp":%q,`+
		`"compactMetadata":{"trigger":"auto","preTokens":9000,"postTokens":500}}`+"\n", stamp(after))
}

func stamp(after time.Duration) string { return Start.Add(after).Format(time.RFC3339Nano) }

// Append adds rows to a file, and makes it and its directories if need be.
func Append(t testing.TB, path string, rows ...any) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteString(Join(rows...)); err != nil {
		t.Fatal(err)
	}
}

// Join is rows as the content of a file.
func Join(rows ...any) string {
	var text []byte
	for _, row := range rows {
		text = fmt.Append(text, row)
	}
	return string(text)
}
