package jsonedit

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// set puts "x" under env.A in the file at path.
func set(path string) error {
	f, err := Open(path)
	if err != nil {
		return err
	}
	if err := f.Set(`"x"`, "env", "A"); err != nil {
		return err
	}
	return f.Save()
}

func contents(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func TestSetKeepsTheLayout(t *testing.T) {
	const fresh = "{\n  \"env\": {\n    \"A\": \"x\"\n  }\n}\n"
	for name, c := range map[string]struct{ before, after string }{
		"blank":        {" \n", fresh},
		"empty object": {"{}\n", fresh},
		"order, big numbers and escapes": {
			"{\n    \"z\": 12345678901234567890,\n    \"a\": \"<\\u00e9&>\"\n}",
			"{\n    \"z\": 12345678901234567890,\n    \"a\": \"<\\u00e9&>\",\n    \"env\": {\n        \"A\": \"x\"\n    }\n}",
		},
		"mark, CRLF and tabs": {
			"\uFEFF\r\n{\r\n\t\"env\": {\r\n\t\t\"B\": \"y\"\r\n\t}\r\n}\r\n",
			"\uFEFF\r\n{\r\n\t\"env\": {\r\n\t\t\"B\": \"y\",\r\n\t\t\"A\": \"x\"\r\n\t}\r\n}\r\n",
		},
		"one line":    {`{"a":1}`, `{"a":1,"env": {"A": "x"}}`},
		"replacement": {`{ "env" : { "A" : [1] , "B":2 } }`, `{ "env" : { "A" : "x" , "B":2 } }`},
	} {
		path := saved(t, c.before)
		if err := set(path); err != nil || contents(path) != c.after {
			t.Errorf("%s: got %q, %v; want %q", name, contents(path), err, c.after)
		}
	}
}

func TestDoubtfulFilesAreLeftAlone(t *testing.T) {
	for text, cause := range map[string]string{
		"{\n  \"a\": 1,\n}":            "line 3",
		"{\n// note\n}":                "line 2",
		"{\"a\": ":                     "line 1",
		"\xff\xfe{\x00}\x00":           "UTF-8",
		"[]":                           "not a JSON object",
		`{"env": "A=1"}`:               `"env" is not an object`,
		`{"env": {}, "env": {}}`:       `"env" twice`,
		strings.Repeat(" ", maxSize+1): "limit is 4 MiB",
	} {
		path := saved(t, text)
		if err := set(path); err == nil || !strings.Contains(err.Error(), cause) || contents(path) != text {
			t.Errorf("%.30q: got %v, want an error with %q and no change", text, err, cause)
		}
	}
}

func TestSaveFollowsALinkAndKeepsTheMode(t *testing.T) {
	target := saved(t, "{}")
	link := filepath.Join(t.TempDir(), "link.json")
	if err := errors.Join(os.Chmod(target, 0o640), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	if err := set(link); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(target); info.Mode() != 0o640 || !strings.Contains(contents(target), `"A"`) {
		t.Errorf("the target has mode %v and holds %q", info.Mode(), contents(target))
	}

	os.Remove(target)
	if err := set(link); err == nil || !strings.Contains(err.Error(), "does not exist") {
		t.Errorf("a dangling link gave %v", err)
	}
}

func TestSaveRefusesAFileThatHasChanged(t *testing.T) {
	path := saved(t, "{}")
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	os.WriteFile(path, []byte(`{"new":1}`), 0o640)
	if err := f.Save(); err == nil || contents(path) != `{"new":1}` {
		t.Errorf("got %v and %q", err, contents(path))
	}
}

func FuzzSet(f *testing.F) {
	f.Add(`{"a":{"b.c":1}}`, "b.c")
	f.Add("\n{\r\t\"a\" : { }\r}", "*#@|")
	f.Fuzz(func(t *testing.T, text, key string) {
		var file File
		if !utf8.ValidString(key) || file.Reset([]byte(text)) != nil || file.Set("7", "a", key) != nil {
			return
		}
		var top, inner map[string]json.RawMessage
		if err := json.Unmarshal([]byte(file.text), &top); err != nil {
			t.Fatalf("%q: %v", file.text, err)
		}
		if json.Unmarshal(top["a"], &inner); string(inner[key]) != "7" {
			t.Fatalf("%q lacks a.%s", file.text, key)
		}
	})
}
