package state

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestOneOfManyWins(t *testing.T) {
	dir := Dir(filepath.Join(t.TempDir(), "claims"))
	var winners atomic.Int32
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() {
			if dir.Claim("day/2027-01-02") {
				winners.Add(1)
			}
		})
	}
	wg.Wait()
	if winners.Load() != 1 {
		t.Errorf("%d claims won", winners.Load())
	}
}

func TestOldClaimsAreForgotten(t *testing.T) {
	dir := Dir(t.TempDir())
	dir.Claim("old")
	dir.Claim("recent")
	then := time.Now().Add(-keepFor - time.Hour)
	os.Chtimes(filepath.Join(dir.claims(), "old"), then, then)
	dir.Claim("new")
	if dir.Claim("recent") || !dir.Claim("old") {
		t.Error("want the recent claim kept and the old one gone")
	}
}
