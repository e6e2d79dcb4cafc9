// Package pairing keeps the hub's secret, and the short-lived code that a
// browser trades for it. Both are files, so the pair and rotate commands work
// on a running hub without talking to it.
package pairing

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/textfile"
)

const (
	// CodeLife is how long a code works. It can be used again meanwhile: on
	// iOS, a home-screen app does not share the browser's storage.
	CodeLife = 10 * time.Minute

	codeLength = 8 // 40 bits, against maxGuesses
	maxGuesses = 10
	minSecret  = 26
	maxSecret  = 4 << 10
)

// ErrBadCode does not say whether a code is open.
var ErrBadCode = errors.New(`that code is wrong or has expired: run "cloudcli-hub pair" for a new one`)

// typed undoes how people type a code. Its alphabet has no 0, 1 or 8.
var typed = strings.NewReplacer("-", "", " ", "", "0", "O", "1", "I", "8", "B")

// Keys are those of one data folder.
type Keys struct {
	Dir string

	mu      sync.Mutex
	guessed string // the code that misses counts for
	misses  int
}

// A Code pairs a browser.
type Code struct {
	Code    string    `json:"code"`
	Expires time.Time `json:"expires"`
}

func (k *Keys) write(name string, data []byte) error {
	return textfile.WritePrivate(filepath.Join(k.Dir, name), data)
}

// secret is "" if there is none fit to use.
func (k *Keys) secret() string {
	data, _ := textfile.ReadFile(filepath.Join(k.Dir, "secret"), maxSecret)
	if secret := strings.TrimSpace(string(data)); len(secret) >= minSecret {
		return secret
	}
	return ""
}

// Accepts reports whether a request's secret is the present one.
func (k *Keys) Accepts(offered string) bool {
	secret := k.secret()
	return secret != "" && subtle.ConstantTimeCompare([]byte(secret), []byte(offered)) == 1
}

// Rotate replaces the secret and withdraws any code, which unpairs every browser.
func (k *Keys) Rotate() error {
	if err := os.Remove(filepath.Join(k.Dir, "pairing")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return k.write("secret", []byte(rand.Text()+"\n"))
}

// NewCode opens pairing, in place of any earlier code. The first one also makes the secret.
func (k *Keys) NewCode(now time.Time) (Code, error) {
	if k.secret() == "" {
		if err := k.Rotate(); err != nil {
			return Code{}, err
		}
	}
	letters := rand.Text()[:codeLength]
	code := Code{Code: letters[:codeLength/2] + "-" + letters[codeLength/2:], Expires: now.Add(CodeLife).Truncate(time.Second)}
	data, err := json.Marshal(code)
	if err != nil {
		return Code{}, err
	}
	return code, k.write("pairing", data)
}

// Redeem trades a code for the secret. Too many wrong guesses void the code.
func (k *Keys) Redeem(offered string, now time.Time) (secret string, err error) {
	var open Code
	data, _ := os.ReadFile(filepath.Join(k.Dir, "pairing"))
	if json.Unmarshal(data, &open) != nil || now.After(open.Expires) {
		return "", ErrBadCode
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.guessed != open.Code {
		k.guessed, k.misses = open.Code, 0
	}
	offered = typed.Replace(strings.ToUpper(strings.TrimSpace(offered)))
	if k.misses >= maxGuesses || subtle.ConstantTimeCompare([]byte(typed.Replace(open.Code)), []byte(offered)) != 1 {
		k.misses++
		return "", ErrBadCode
	}
	return k.secret(), nil
}
