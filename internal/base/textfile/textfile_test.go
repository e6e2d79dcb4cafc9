package textfile

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadGivesTheCleanText(t *testing.T) {
	for name, saved := range map[string]string{
		"clean":  "é\nb\n",
		"crlf":   "é\r\nb\r\n",
		"cr":     "é\rb\r",
		"bom":    "\xef\xbb\xbfé\nb\n",
		"utf-16": "\xff\xfe\xe9\x00\r\x00\n\x00b\x00\n\x00",
	} {
		got, err := Read(strings.NewReader(saved), 1024)
		if err != nil || string(got) != "é\nb\n" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestReadRefusesInputPastTheLimit(t *testing.T) {
	if _, err := Read(strings.NewReader(strings.Repeat("x", 1025)), 1024); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v, want ErrTooLarge", err)
	}
}

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	file, _ := fstest.MapFS{"log": {Data: make([]byte, 1025)}}.Open("log")
	_, err := Read(file, 1024)
	if unread, _ := io.ReadAll(file); !errors.Is(err, ErrTooLarge) || len(unread) != 1025 {
		t.Errorf("got %v, with %d bytes unread", err, len(unread))
	}
}
