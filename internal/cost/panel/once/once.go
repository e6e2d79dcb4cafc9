// Package once lets exactly one of many processes act on a piece of news.
package once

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

// A Dir is a folder of claims.
type Dir string

// Claim reports whether this is the first claim of key by any process.
// Where no claim can be recorded every one is the first: repeated news beats none.
func (d Dir) Claim(key string) bool {
	os.MkdirAll(string(d), 0o700)
	f, err := os.OpenFile(filepath.Join(string(d), url.PathEscape(key)), os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return !errors.Is(err, fs.ErrExist)
	}
	f.Close()
	d.forgetOld()
	return true
}

func (d Dir) forgetOld() {
	claims, _ := os.ReadDir(string(d))
	for _, claim := range claims {
		if info, err := claim.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			os.Remove(filepath.Join(string(d), claim.Name()))
		}
	}
}
