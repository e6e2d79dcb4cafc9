package agenttest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

const openCodeSchema = `PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
CREATE TABLE session (id text PRIMARY KEY, parent_id text, directory text, time_created integer, project_id text DEFAULT 'global', title text DEFAULT '');
CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer, data text);
CREATE TABLE session_message (id text PRIMARY KEY, session_id text, type text, seq integer, time_created integer, time_updated integer, data text);
CREATE INDEX message_session ON message (session_id, time_created, id);
CREATE INDEX part_message ON part (message_id, id)`

// A Database is OpenCode's. Until it is closed, its newest rows are in the -wal file.
type Database struct {
	t    testing.TB
	conn *sqlite3.Conn
}

// NewDatabase makes one, and closes it when t ends at the latest.
func NewDatabase(t testing.TB, path string) *Database {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	conn, err := sqlite3.Open(path)
	must(t, err)
	db := &Database{t, conn}
	t.Cleanup(db.Close)
	must(t, conn.Exec(openCodeSchema))
	return db
}

// Close moves the rows of the -wal file into the database.
func (db *Database) Close() { must(db.t, db.conn.Close()) }

// Exec runs one statement.
func (db *Database) Exec(statement string, arguments ...any) {
	db.t.Helper()
	prepared, _, err := db.conn.Prepare(statement)
	must(db.t, err)
	defer prepared.Close()
	for i, argument := range arguments {
		if at, ok := argument.(time.Time); ok {
			must(db.t, prepared.BindInt64(i+1, at.UnixMilli()))
		} else {
			must(db.t, prepared.BindText(i+1, argument.(string)))
		}
	}
	must(db.t, prepared.Exec())
}

// Session adds a session, whose parent may be empty.
func (db *Database) Session(id, parent, directory string, created time.Time) {
	db.Exec("INSERT INTO session (id, parent_id, directory, time_created) VALUES (?, nullif(?, ''), ?, ?)", id, parent, directory, created)
}

// Message adds a message, or changes it in place.
func (db *Database) Message(id, session string, at time.Time, data string) {
	db.Exec("INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4) ON CONFLICT DO UPDATE SET time_updated = ?3, data = ?4", id, session, at, data)
}

// Part adds a part to a message.
func (db *Database) Part(id, message, data string) {
	db.Exec("INSERT INTO part VALUES (?, ?, '', 0, 0, ?)", id, message, data)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
