package walk

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	rows "github.com/cloudcli-kit/cloudcli-kit/internal/testing/transcripttest"
)

func TestAListingIsTrustedOnlyWhileUnchangedAndFresh(t *testing.T) {
	projects, all := t.TempDir(), func(string, string, bool) bool { return true }
	rows.Append(t, filepath.Join(projects, "old.jsonl"), "text")
	rows.Append(t, filepath.Join(projects, "unlisted.jsonl"), "more text")
	first, _ := Walk{Root: projects, Holds: all}.Run()
	if changed := time.Unix(0, first[0].Stamp.Changed); !first[0].Listed.IsZero() && time.Since(changed) < 2*time.Second {
		t.Error("the listing is to be trusted, though the directory could still change within one tick of a coarse clock")
	}

	current, other := first[0].Stamp, first[0].Stamp
	other.Changed--
	recalled, listed := map[string]bool{"old.jsonl": true}, map[string]bool{"old.jsonl": true, "unlisted.jsonl": true}
	for name, c := range map[string]struct {
		known Directory
		want  map[string]bool
	}{
		"current":   {Directory{Stamp: current, Listed: time.Now()}, recalled},
		"changed":   {Directory{Stamp: other, Listed: time.Now()}, listed},
		"unsettled": {Directory{Stamp: current}, listed},
		"old":       {Directory{Stamp: current, Listed: time.Now().Add(-2 * listingLife)}, listed},
	} {
		c.known.Entries = []Entry{{Name: "old.jsonl"}}
		found, problems := Walk{Root: projects, Holds: all, Recall: func(string) Directory { return c.known }}.Run()
		names := map[string]bool{}
		for _, e := range found[0].Entries {
			if e.Stamp.Size > 0 {
				names[e.Name] = true
			}
		}
		if diff := cmp.Diff(c.want, names); diff != "" || problems != nil || found[0].Changed != (len(names) > 1) {
			t.Errorf("%s: changed is %v, %v\n%s", name, found[0].Changed, problems, diff)
		}
	}
}
