package pairing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func newCode(t *testing.T) (*Keys, string, time.Time) {
	keys, now := &Keys{Dir: filepath.Join(t.TempDir(), "hub")}, time.Now()
	if keys.Accepts("") {
		t.Fatal("with no secret yet, an empty one is accepted")
	}
	code, err := keys.NewCode(now)
	if err != nil {
		t.Fatal(err)
	}
	return keys, code.Code, now
}

func TestACodeIsReadAsPeopleTypeIt(t *testing.T) {
	keys, code, now := newCode(t)
	for _, typed := range []string{code, strings.ToLower(code), " " + strings.NewReplacer("-", " ", "O", "0", "I", "1").Replace(code) + "\n"} {
		if secret, err := keys.Redeem(typed, now); err != nil || !keys.Accepts(secret) {
			t.Errorf("%q: %v", typed, err)
		}
	}
	for _, name := range []string{".", "secret", "pairing"} {
		if info, err := os.Stat(filepath.Join(keys.Dir, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is open to others, or %v", name, err)
		}
	}
}

func TestACodeEnds(t *testing.T) {
	for name, spoil := range map[string]func(*Keys, time.Time) time.Time{
		"with time": func(_ *Keys, now time.Time) time.Time { return now.Add(CodeLife + time.Second) },
		"with wrong guesses": func(keys *Keys, now time.Time) time.Time {
			for range maxGuesses {
				keys.Redeem("wrong", now)
			}
			return now
		},
		"with rotation": func(keys *Keys, now time.Time) time.Time { keys.Rotate(); return now },
	} {
		keys, code, now := newCode(t)
		if _, err := keys.Redeem(code, spoil(keys, now)); err == nil {
			t.Errorf("not %s", name)
		}
	}
}

func TestOnlyRotationUnpairs(t *testing.T) {
	keys, code, now := newCode(t)
	secret, _ := keys.Redeem(code, now)
	if _, err := keys.NewCode(now); err != nil || !keys.Accepts(secret) {
		t.Errorf("pairing again unpaired the first browser, or %v", err)
	}
	if err := keys.Rotate(); err != nil || keys.Accepts(secret) {
		t.Errorf("the old secret still works, or %v", err)
	}
}

func TestASecretThatAnEditorHasSavedStillWorks(t *testing.T) {
	const secret = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	keys := &Keys{Dir: t.TempDir()}
	if err := keys.write("secret", []byte("\ufeff"+secret+"\r\n")); err != nil || !keys.Accepts(secret) {
		t.Errorf("the secret is %q: %v", keys.secret(), err)
	}
}
