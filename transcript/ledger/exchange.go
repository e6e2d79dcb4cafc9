package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// MaxExportSize is the largest export that [ReadExport] takes, in bytes: about five million calls.
const MaxExportSize = 1 << 30

const exportKind = "cloudcli-usage"

// An export is JSON lines: this header, then a session on each line.
type exportHeader struct {
	Kind     string `json:"export"`
	Format   int    `json:"format"`
	Sessions int    `json:"sessions"`
}

// WriteExport writes sessions for another machine's [ReadExport].
func WriteExport(w io.Writer, sessions []transcript.Session) error {
	buffered := bufio.NewWriter(w)
	lines := json.NewEncoder(buffered)
	err := lines.Encode(exportHeader{exportKind, formatVersion, len(sessions)})
	for i := range sessions {
		err = cmp.Or(err, lines.Encode(&sessions[i]))
	}
	return cmp.Or(err, buffered.Flush())
}

// ReadExport reads what [WriteExport] wrote, or several such files joined. It takes all or nothing.
func ReadExport(r io.Reader) ([]transcript.Session, error) {
	text, err := textfile.Read(r, MaxExportSize)
	if err != nil {
		return nil, err
	}
	const again = `make the file again with "cloudcli-usage export"`
	var sessions []transcript.Session
	for values, first := json.NewDecoder(bytes.NewReader(text)), true; first || values.More(); first = false {
		var header exportHeader
		if err := values.Decode(&header); err != nil || header.Kind != exportKind {
			return nil, errors.New("this is not an export: " + again)
		}
		if header.Format != formatVersion {
			return nil, fmt.Errorf("the export has format %d and this program knows format %d: upgrade the older program", header.Format, formatVersion)
		}
		for n := 1; n <= header.Sessions; n++ {
			var session transcript.Session
			if err := values.Decode(&session); err == io.EOF || err == io.ErrUnexpectedEOF {
				return nil, fmt.Errorf("the export ends at session %d of %d: %s", n, header.Sessions, again)
			} else if err != nil || !plausible(&session) {
				return nil, fmt.Errorf("session %d of the export is damaged: %s", n, again)
			}
			sessions = append(sessions, session)
		}
	}
	return sessions, nil
}

// plausible is whether a scan could have given s. What is imported can never be taken out again.
func plausible(s *transcript.Session) bool {
	ok := s.ID != ""
	check := func(at time.Time, t transcript.Tokens) {
		counters := t.Input | t.Output | t.CacheRead | t.CacheWrite5m | t.CacheWrite1h | t.WebSearches
		ok = ok && at.Unix() > 0 && 0 <= counters && counters < 2*transcript.MaxCount
	}
	for _, call := range s.Calls {
		ok = ok && call.ID != 0 && call.Source != "" && call.RecordedUSD >= 0
		check(call.Time, call.Tokens)
		for _, step := range call.Steps {
			check(call.Time, step.Tokens)
		}
	}
	if s.CostState != nil {
		for _, model := range s.CostState.Models {
			check(s.CostState.Time, model.Tokens)
		}
	}
	return ok
}

// Add stores sessions from elsewhere with those of the first projects
// directory, and returns how many of their calls it did not have yet.
// The warning, if any, is about a damaged store that was set aside on the way.
func (l Ledger) Add(ctx context.Context, sessions []transcript.Session) (added int, warning, err error) {
	if l.File == "" || len(l.Projects) == 0 {
		return 0, nil, errors.New("adding sessions needs a file and a projects directory")
	}
	report, err := withStore(ctx, l.File, func(s *store) { added = s.merger(l.roots()[0].path).add(sessions) })
	if err = cmp.Or(err, report.unsaved); err != nil {
		added = 0
	}
	return added, report.setAside, err
}
