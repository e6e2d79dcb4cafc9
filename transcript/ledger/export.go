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
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger/internal/format1"
)

// MaxExportSize is the largest export that [ReadExport] takes, in bytes: about three million calls.
const MaxExportSize = 1 << 30

const (
	exportKind     = "cloudcli-usage"
	unknownMachine = "unknown"
)

// An export is a header, the records' lines with a machine in each, and a last line that counts those.
type exportLine struct {
	Kind     string `json:"export,omitempty"`
	Format   int    `json:"format,omitempty"`
	Sessions int    `json:"sessions,omitempty"` // in format 1
	origin
	Session json.RawMessage `json:"session,omitempty"` // as it is, with what only a later release knows
	Lines   *int            `json:"lines,omitempty"`
}

// Export brings the ledger up to date, and writes all that it holds: of every agent, folder and machine.
func (l Ledger) Export(ctx context.Context, w io.Writer) (Status, error) {
	stores := l.allStores()
	status, err := l.each(ctx, stores, func(_ int, s *store) error {
		s.openWhole(ctx)
		s.record.unlock() // w may be slow
		s.noteUnsaved()
		return nil
	})
	machine := cmp.Or(l.Machine, unknownMachine)
	own, _ := json.Marshal(origin{Machine: machine})
	own[len(own)-1] = ','

	out, count := bufio.NewWriterSize(w, 64<<10), 0
	text := appendObject(nil, exportLine{Kind: exportKind, Format: formatVersion, origin: origin{Machine: machine}})
	for _, s := range stores {
		defer s.record.close()
		_, failure := s.record.read(0, func(lines [][]byte, _ int64) bool {
			for _, line := range lines {
				start, members := own, line[sealLength:]
				if bytes.HasPrefix(members, []byte(`"machine":`)) {
					start = own[:1]
				}
				text = appendLine(text, func(text []byte) []byte { return append(append(text, start...), members...) })
				out.Write(text)
				text, count = text[:0], count+1
			}
			return err == nil
		})
		err = cmp.Or(err, failure)
	}
	if err != nil {
		return status, err
	}
	out.Write(appendObject(text, exportLine{Lines: &count}))
	return status, out.Flush()
}

// An Export is what [ReadExport] could read.
type Export struct {
	// Damage, if set, says what is missing from it.
	Damage error

	lines    []exportLine
	sessions []*transcript.Session // of each line
}

// Machines names an export's calls.
type Machines struct {
	// Own, if set, replaces the name that the exporting machine gave itself.
	Own string
	// Unnamed is for an export of format 1, which has no name.
	Unnamed string
}

// ReadExport reads what [Ledger.Export] wrote in this or an earlier release, or several such files joined.
func ReadExport(r io.Reader, names Machines) (*Export, error) {
	text, err := textfile.Read(r, MaxExportSize)
	if err != nil {
		return nil, err
	}
	const again = `make the file again with "cloudcli-usage export"`
	e := new(Export)
	for first := true; first || len(bytes.TrimSpace(text)) > 0; first = false {
		var header exportLine
		values := json.NewDecoder(bytes.NewReader(text))
		if values.Decode(&header) == nil && header.Kind == exportKind && header.Format == 1 {
			text, err = e.readFormat1(text[values.InputOffset():], header.Sessions, cmp.Or(names.Own, names.Unnamed, unknownMachine))
		} else {
			text, err = e.readLines(text, names.Own)
		}
		if errors.Is(err, errNewer) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%w: %s", err, again)
		}
	}
	if e.Damage != nil {
		e.Damage = fmt.Errorf("%w: %s", e.Damage, again)
	}
	return e, nil
}

var errNewer = errors.New("upgrade the program")

func (e *Export) readFormat1(text []byte, count int, machine string) (rest []byte, err error) {
	sessions, rest, err := format1.ReadExport(text, count)
	var lines []byte
	for i := range sessions {
		if !isPlausible(&sessions[i]) {
			return nil, fmt.Errorf("session %d of the export is damaged", i+1)
		}
		lines = appendSession(lines, origin{Machine: machine, Name: defaultName}, &sessions[i])
	}
	sound, _ := soundLines(lines)
	for _, line := range parseExportLines(sound) {
		e.add(line)
	}
	return rest, err
}

// readLines reads as far as the next export of format 1.
func (e *Export) readLines(text []byte, own string) (rest []byte, err error) {
	if next := bytes.Index(text, []byte("\n"+`{"export":`)); next >= 0 {
		text, rest = text[:next], text[next:]
	}
	sound, damaged := soundLines(text)
	if len(sound) == 0 && bytes.Contains(text, []byte(`"crc"`)) {
		return nil, errors.New("no line of the export fits its checksum, as happens when a program reformats it")
	} else if len(sound) == 0 && len(e.lines) == 0 {
		return nil, errors.New("this is not an export")
	}
	exporter, count, open := "", 0, false
	for _, line := range parseExportLines(sound) {
		switch {
		case line.Format > formatVersion:
			return nil, fmt.Errorf("the export has format %d and this program knows format %d: %w", line.Format, formatVersion, errNewer)
		case line.Kind == exportKind:
			if open {
				e.Damage = errCutShort
			}
			exporter, count, open = line.Machine, 0, true
		case line.Lines != nil:
			if *line.Lines != count {
				e.Damage = fmt.Errorf("the export has %d of its %d lines", count, *line.Lines)
			}
			count, open = 0, false
		default:
			if line.Machine == exporter || exporter == "" {
				line.Machine = cmp.Or(own, line.Machine, unknownMachine)
			}
			if count, open = count+1, true; line.Session != nil && !e.add(line) {
				damaged++
			}
		}
	}
	if open {
		e.Damage = errCutShort
	} else if damaged > 0 {
		e.Damage = fmt.Errorf("lines of the export that are damaged or were edited: %d", damaged)
	}
	return rest, nil
}

var errCutShort = errors.New("the export's end is missing")

type parsedLine struct {
	exportLine
	session *transcript.Session
}

func parseExportLines(lines [][]byte) []parsedLine {
	parsed := make([]parsedLine, len(lines))
	for i, found := range parseFindings(lines) {
		parsed[i].session = found.Session
		_ = json.Unmarshal(lines[i], &parsed[i].exportLine) // it then counts for nothing
	}
	return parsed
}

func (e *Export) add(line parsedLine) bool {
	if line.session == nil || len(line.session.Calls) > 1 || !isPlausible(line.session) {
		return false
	}
	line.Machine = cmp.Or(line.Machine, unknownMachine)
	e.lines, e.sessions = append(e.lines, line.exportLine), append(e.sessions, line.session)
	return true
}

// isPlausible is whether a scan could have given s. Its agent's name becomes a file's.
func isPlausible(s *transcript.Session) bool {
	ok := s.ID != "" && s.Agent != "" && strings.Trim(s.Agent, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	check := func(unix int64, t transcript.Tokens) {
		counters := t.Input | t.Output | t.CacheRead | t.CacheWrite5m | t.CacheWrite1h | t.WebSearches
		ok = ok && unix > 0 && 0 <= counters && counters < 2*transcript.MaxCount
	}
	for _, call := range s.Calls {
		ok = ok && call.ID != 0 && call.Source != "" && call.RecordedUSD >= 0
		check(call.Time.Unix(), call.Tokens)
		for _, step := range call.Steps {
			check(call.Time.Unix(), step.Tokens)
		}
	}
	if s.CostState != nil {
		for _, model := range s.CostState.Models {
			check(s.CostState.Time.Unix(), model.Tokens)
		}
	}
	return ok
}
