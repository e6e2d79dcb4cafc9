package state

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

// keepFor outlasts a transcript, so a resumed session is not told the same thing again.
const keepFor = 45 * 24 * time.Hour

func (d Dir) claims() string { return d.File("claims") }

// Claim lets exactly one of many processes give an alert or a toast: it is true for the first claim of key.
// Where no claim can be recorded every one is the first: repeated news beats none.
func (d Dir) Claim(key string) bool {
	os.MkdirAll(d.claims(), 0o700)
	f, err := os.OpenFile(filepath.Join(d.claims(), url.PathEscape(key)), os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return !errors.Is(err, fs.ErrExist)
	}
	f.Close()
	d.forgetOldClaims()
	return true
}

func (d Dir) forgetOldClaims() {
	claims, _ := os.ReadDir(d.claims())
	for _, claim := range claims {
		if info, err := claim.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			os.Remove(filepath.Join(d.claims(), claim.Name()))
		}
	}
}
