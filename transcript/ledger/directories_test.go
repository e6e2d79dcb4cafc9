package ledger

import (
	"fmt"
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/walk"
)

func TestADirectoryIsSavedByThePiece(t *testing.T) {
	dir := &walk.Directory{Path: "/a/", Stamp: walk.Stamp{Inode: 7}}
	for i := range 10 * pieceEntries {
		dir.Entries = append(dir.Entries, walk.Entry{Name: fmt.Sprint(i, ".jsonl"), IsDir: i%9 == 0, Note: []byte{byte(i)}})
	}
	stored := storedDirectories{"/gone/": {1}}
	save := func(complete bool, wantWritten, wantKept int) {
		t.Helper()
		changes, written := maps.Clone(stored).changes([]*walk.Directory{dir}, complete), 0
		for key, value := range changes {
			if delete(stored, key); value != nil {
				stored[key] = verified([]byte(key), value)
				written++
			}
		}
		byName := cmpopts.SortSlices(func(a, b walk.Entry) bool { return a.Name < b.Name })
		if diff := cmp.Diff(dir.Entries, stored.recall(dir.Path).Entries, byName); diff != "" || written != wantWritten || len(stored) != wantKept {
			t.Fatalf("%d pieces written and %d kept, want %d and %d\n%s", written, len(stored), wantWritten, wantKept, diff)
		}
	}
	dir.Changed = true
	save(false, 16, 17)
	dir.Entries[5].Note = []byte("read further")
	save(true, 1, 16)
	dir.Changed = false
	save(true, 0, 16)

	lacking := maps.Clone(stored)
	if delete(lacking, pieceKey(dir.Path, 3)); lacking.recall(dir.Path).Stamp == dir.Stamp {
		t.Error("a listing is trusted without one of its pieces")
	}
	dir.Entries, dir.Changed = dir.Entries[:3], true
	save(false, 1, 1)
}
