package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStore has the session "s".
func newStore(t testing.TB) *Store {
	s, err := Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { s.Close() })
	must(t, s.Create(Record{Facts: Facts{ID: "s"}}))
	return s
}

func readAll(t *testing.T, log *Log) (all []Entry) {
	end, err := log.End()
	must(t, err)
	for at := Beginning; at < end; {
		var entries []Entry
		entries, at, err = log.Read(at, end)
		must(t, err)
		all = append(all, entries...)
	}
	return all
}

func TestASourceIsWrittenAsItComesAndShownOnlyWhole(t *testing.T) {
	log := newStore(t).Log("s")
	broken := errors.New("broken")
	err := log.AppendFrom(func(add func(agent.Event)) error {
		add(agent.Event{Kind: agent.Text, Text: "half"})
		if written, _ := os.ReadFile(log.path); !strings.Contains(string(written), "half") || len(readAll(t, log)) > 0 {
			t.Errorf("the file holds %q, and a reader sees %v", written, readAll(t, log))
		}
		return broken
	})
	if written, _ := os.ReadFile(log.path); !errors.Is(err, broken) || string(written) != logHeader {
		t.Errorf("%v, and the file holds %q", err, written)
	}
}

func TestPagesTileTheLogAndNeverSplitABlock(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	log := newStore(t).Log("s")
	kinds := []agent.Kind{agent.Text, agent.Text, agent.Text, agent.Thinking, agent.User, agent.Taken, agent.Notice}
	var events []agent.Event
	for i := range 900 {
		size := random.IntN(40)
		if i%300 == 0 {
			size = 20_000
		}
		kind := kinds[random.IntN(len(kinds))]
		events = append(events, agent.Event{Kind: kind, ID: fmt.Sprint(i), Text: strings.Repeat("é\n", size), First: i%7 == 0})
	}
	must(t, log.Append(events...))

	var paged []Entry
	for before, _ := log.End(); before > Beginning; before = paged[0].At {
		page, err := log.Page(before)
		must(t, err)
		if len(page) > 4*pageItems || slices.ContainsFunc(page, func(e Entry) bool { return e.From > 0 && e.From < page[0].At }) {
			t.Fatalf("the page before %d has %d events, or begins inside a block", before, len(page))
		}
		paged = append(page, paged...)
	}
	if len(paged) != len(events) || !reflect.DeepEqual(paged, readAll(t, log)) {
		t.Errorf("the pages hold %d of %d events, or differ from reading forwards", len(paged), len(events))
	}
}

func TestATornOrDamagedLineLosesNothingElse(t *testing.T) {
	s := newStore(t)
	damaged := logHeader + `{"kind":"user","id":"m1"}` + "\n\x00\x00\n" + `{"kind":"text","text":"a long piece that was cut sho`
	must(t, os.WriteFile(s.path("s", "events.jsonl"), []byte(damaged), 0o600))
	must(t, s.Log("s").Commit(agent.Event{Kind: agent.End}))
	var kinds []agent.Kind
	for _, entry := range readAll(t, s.Log("s")) {
		kinds = append(kinds, entry.Kind)
	}
	if want := []agent.Kind{agent.User, agent.Unknown, agent.End}; !slices.Equal(kinds, want) {
		t.Errorf("kinds = %v", kinds)
	}
}

func TestASecondHubIsRefused(t *testing.T) {
	if _, err := Open(newStore(t).Dir); err == nil || !strings.Contains(err.Error(), "another hub") {
		t.Errorf("err = %v", err)
	}
}

func TestARecordFromANewerHubCostsOnlyItsSession(t *testing.T) {
	s := newStore(t)
	must(t, s.Create(Record{Facts: Facts{ID: "newer"}}))
	must(t, os.WriteFile(s.path("newer", "session.json"), []byte(`{"format":3}`), 0o600))
	records, err := s.Records()
	if len(records) != 1 || records[0].Format != Format || err == nil || !strings.Contains(err.Error(), "upgrade the hub") {
		t.Errorf("Records = %+v, %v", records, err)
	}
}

func TestUploadsStayInTheirFolder(t *testing.T) {
	s := newStore(t)
	name, err := s.Upload("s", "../../my $(photo)\n.png", strings.NewReader("data"))
	if must(t, err); name[8:] != "-my_photo_.png" {
		t.Errorf("saved as %q", name)
	}
	if _, err := s.OpenUpload("s", "../session.json"); err == nil {
		t.Error("opened a file outside the uploads")
	}
}
