package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3" // does no work at init, unlike other drivers

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
)

// openCodeTables have the assistant's messages. The second is from OpenCode's next engine, and can mirror the first.
var openCodeTables = [...]struct{ name, where string }{
	// A user's message can hold the diffs of a whole turn, and an assistant's only figures.
	{"message", "AND octet_length(data) < 1 << 20"},
	{"session_message", `AND type = 'assistant' AND NOT EXISTS (SELECT 1 FROM message
		WHERE message.session_id = session_message.session_id AND message.time_updated >= session_message.time_created)`},
}

// A bookmark is the row to go on from: the oldest that may still change, or else the last. Rows are
// numbered anew after a deletion or a VACUUM, so it holds only while that number has that id.
type bookmark struct {
	Row     int64
	ID      string
	Damaged int64 // before that row
}

type openCodeDatabase struct {
	*findings
	conn     *sqlite3.Conn
	sessions map[string]openCodeSession
	decoder  jsonwalk.Decoder[openCodeMessage]
	damaged  int64
	err      error // the first
}

func scanOpenCodeDatabase(ctx context.Context, path string, from transcript.Position) (_ []transcript.Session, _ transcript.Position, err error) {
	// The library panics when SQLite runs out of memory, which must not end a report on all agents.
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("read the database: %v", failure)
		}
	}()
	conn, err := openReadOnly(ctx, path)
	if err != nil {
		// OPENCODE_DB can name a folder that holds other programs' files too.
		if errors.Is(err, sqlite3.NOTADB) && !strings.HasPrefix(filepath.Base(path), "opencode") {
			err = nil
		}
		return nil, from, cmp.Or(ctx.Err(), err)
	}
	defer conn.Close()

	db := &openCodeDatabase{findings: newFindings("opencode"), conn: conn, sessions: map[string]openCodeSession{},
		decoder: jsonwalk.NewDecoder[openCodeMessage](transcript.MaxCount)}
	var marks [len(openCodeTables)]bookmark
	_ = json.Unmarshal([]byte(from.State), &marks) // without them it starts over
	for i, table := range openCodeTables {
		db.each(`SELECT 1 FROM pragma_table_info(?) WHERE name = 'time_updated'`, table.name, func(*sqlite3.Stmt) {
			marks[i] = db.scanTable(table.name, table.where, marks[i])
		})
	}
	state, _ := json.Marshal(marks)
	if db.err != nil {
		db.err = cmp.Or(ctx.Err(), db.err)
	}
	return db.findings.sessions, transcript.Position{Damaged: db.damaged, State: string(state)}, db.err
}

// openReadOnly sees the rows in the -wal file too, all as they were at one moment.
func openReadOnly(ctx context.Context, path string) (*sqlite3.Conn, error) {
	open := func(options string) (*sqlite3.Conn, error) {
		address := url.URL{Scheme: "file", Path: path, RawQuery: options, OmitHost: true}
		conn, err := sqlite3.OpenFlags(address.String(), sqlite3.OPEN_READONLY|sqlite3.OPEN_URI)
		if err != nil {
			return nil, err
		}
		conn.SetInterrupt(ctx)
		if err = cmp.Or(conn.BusyTimeout(time.Second), conn.Exec("BEGIN; SELECT 1 FROM sqlite_schema")); err != nil {
			conn.Close()
			return nil, err
		}
		return conn, nil
	}
	conn, err := open("mode=ro")
	// Reading makes a -wal file if there is none, which a folder that is read-only does not allow.
	if _, missing := os.Stat(path + "-wal"); missing != nil && (errors.Is(err, sqlite3.CANTOPEN) || errors.Is(err, sqlite3.READONLY)) {
		return open("immutable=1")
	}
	return conn, err
}

func (db *openCodeDatabase) scanTable(table, where string, from bookmark) bookmark {
	var start bookmark
	db.each("SELECT rowid FROM "+table+" WHERE id = ?", from.ID, func(row *sqlite3.Stmt) {
		if row.ColumnInt64(0) == from.Row {
			start = from
		}
	})
	// A message that a crash left unfinished must not hold the bookmark back for good.
	abandoned := time.Now().Add(-24 * time.Hour).UnixMilli()
	next, held, damaged := start, false, start.Damaged
	var text []byte
	var message openCodeMessage
	db.each("SELECT rowid, id, session_id, time_updated, data FROM "+table+" WHERE rowid >= ? "+where+" ORDER BY rowid", start.Row, func(row *sqlite3.Stmt) {
		id := row.ColumnText(1)
		if !held {
			next = bookmark{row.ColumnInt64(0), id, damaged}
		}
		text = append(text[:0], row.ColumnRawText(4)...) // the next query may move SQLite's own
		if jsonwalk.Find(text, "role") == "user" {
			return
		}
		valid, sound := db.decoder.Decode(text, &message)
		if db.unsound = !valid || !sound; !db.unsound {
			message.addTo(db.findings, db.session(row.ColumnText(2)), func() []string { return db.steps(id) })
			held = held || message.Time.Completed.IsZero() && row.ColumnInt64(3) > abandoned
		}
		if db.unsound {
			damaged++
		}
	})
	db.damaged += damaged
	return next
}

func (db *openCodeDatabase) session(id string) openCodeSession {
	session, known := db.sessions[id]
	if !known {
		session = findOpenCodeSession(id, func(id string) (parent, directory string, created int64) {
			db.each("SELECT parent_id, directory, time_created FROM session WHERE id = ?", id, func(row *sqlite3.Stmt) {
				parent, directory, created = row.ColumnText(0), row.ColumnText(1), row.ColumnInt64(2)
			})
			return parent, directory, created
		})
		db.sessions[id] = session
	}
	return session
}

func (db *openCodeDatabase) steps(message string) (parts []string) {
	db.each(`SELECT data FROM part WHERE message_id = ? AND instr(data, 'step-finish')`, message, func(row *sqlite3.Stmt) {
		parts = append(parts, row.ColumnText(0))
	})
	return parts
}

// each runs a query with one argument, unless an earlier one has failed.
func (db *openCodeDatabase) each(query string, argument any, take func(row *sqlite3.Stmt)) {
	if db.err != nil {
		return
	}
	statement, _, err := db.conn.Prepare(query)
	if err == nil {
		switch argument := argument.(type) {
		case string:
			err = statement.BindText(1, argument)
		case int64:
			err = statement.BindInt64(1, argument)
		}
		for err == nil && db.err == nil && statement.Step() {
			take(statement)
		}
		err = cmp.Or(err, statement.Err(), statement.Close())
	}
	db.err = cmp.Or(db.err, err)
}
