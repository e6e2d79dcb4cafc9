package ledger_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

// storedBytes leaves out the unused end of the file.
func storedBytes(t *testing.T, l ledger.Ledger) []byte {
	stored, err := os.ReadFile(l.File)
	must(t, err)
	page := os.Getpagesize()
	return stored[:(len(bytes.TrimRight(stored, "\x00"))+page-1)/page*page]
}

func wantSetAside(t *testing.T, l ledger.Ledger, content []byte) {
	t.Helper()
	aside := l.SetAside()
	if len(aside) != 1 {
		t.Fatalf("set aside: %q", aside)
	}
	if kept, err := os.ReadFile(aside[0]); err != nil || !bytes.Equal(kept, content) {
		t.Fatalf("the damaged store was changed: %v", err)
	}
	must(t, os.Remove(aside[0]))
}

func TestADamagedStoreIsSetAsideAndSalvaged(t *testing.T) {
	l := newLedger(t)
	say(t, l, "sound", 0, 1)
	say(t, l, "spoilt", 0, 20)
	wantOutput(t, l, all, 21)
	must(t, os.RemoveAll(l.Projects[0]))
	say(t, l, "fresh", 0, 300)

	damaged := bytes.ReplaceAll(storedBytes(t, l), []byte("spoilt"), []byte("spoiLt"))
	must(t, os.WriteFile(l.File, damaged, 0o600))
	wantOutput(t, l, all, 301, "set aside")
	wantSetAside(t, l, damaged)
	wantOutput(t, l, all, 301)
}

func TestAnEmptiedStoreDoesNotPassForANewOne(t *testing.T) {
	l := newLedger(t)
	say(t, l, "one", 0, 1)
	wantOutput(t, l, all, 1)
	must(t, os.Truncate(l.File, 0))
	wantOutput(t, l, all, 1, "it is empty")
	wantSetAside(t, l, nil)
}

func TestNoDamageGivesAWrongTotal(t *testing.T) {
	l := newLedger(t)
	for i := range 200 {
		say(t, l, fmt.Sprint("s", i%40), time.Duration(i), 1)
	}
	wantOutput(t, l, all, 200)
	sound := storedBytes(t, l)
	say(t, l, "s1", time.Hour, 1000)
	for i := range 200 { // a fork, whose calls must be recognised
		rows.Append(t, filepath.Join(l.Projects[0], "-home-dev-shop", "fork.jsonl"),
			rows.Reply{ID: fmt.Sprintf("msg-s%d%v", i%40, time.Duration(i)), Session: "fork", After: time.Duration(i), Output: 1})
	}

	random := rand.New(rand.NewPCG(1, 2))
	cases := [][]byte{[]byte("not a database"), sound[:5000], sound[:len(sound)/2], make([]byte, len(sound))}
	for range 60 {
		damaged, page := bytes.Clone(sound), random.IntN(len(sound)/4096)*4096
		switch random.IntN(3) {
		case 0:
			clear(damaged[page : page+4096])
		case 1: // in the page's header and index
			damaged[page+random.IntN(64)] ^= 1 << random.IntN(8)
		default:
			damaged[page+random.IntN(4096)] ^= 1 << random.IntN(8)
		}
		cases = append(cases, damaged)
	}
	for i, damaged := range cases {
		must(t, os.Remove(l.File))
		must(t, os.WriteFile(l.File, damaged, 0o600))
		for range 2 {
			snapshot, err := l.Read(t.Context(), all)
			if err != nil || outputOf(snapshot) != 1200 || strings.Contains(fmt.Sprint(snapshot.Problems), "not saved") {
				t.Fatalf("case %d: output %d, %v, %v", i, outputOf(snapshot), snapshot.Problems, err)
			}
		}
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	l := newLedger(t)
	say(t, l, "one", 0, 1)
	wantOutput(t, l, all, 1)
	db, err := bolt.Open(l.File, 0o600, nil)
	must(t, err)
	must(t, db.Update(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("meta")).Put([]byte("format"), binary.BigEndian.AppendUint32([]byte("2"), crc32.Checksum([]byte("format2"), crc32.MakeTable(crc32.Castagnoli))))
	}))
	must(t, db.Close())

	before := storedBytes(t, l)
	say(t, l, "one", time.Second, 20)
	wantOutput(t, l, all, 21, "format 2")
	if !bytes.Equal(before, storedBytes(t, l)) {
		t.Error("the store was changed")
	}
}
