package transcript

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
)

func FuzzRowAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"type":"assistant","message":{"id":"a","usage":{"input_tokens":12,"iterations":[{"output_tokens":1e3}]}},"cwd":"C:\\x\u00e9"}`,
		` { "t\u0079pe" : "user" , "data" : { "message" : [ true , false , null , -0.5E+3 ] } } `,
		`{"modelUsage":{"m":{"costUSD":0.25,"inputTokens":012}},"attachment":{"came":{"usage":{}}}}`,
		`{"a":"a long enough string with a \q in it"}`, "{\"a\":\"a long enough string with a \t in it\"}",
		`{"a":"\u12G4"}`, `{"a":1,}`, `{"a" 1}`, `[1,]`, `{"a":tru}`, `{"startTime":1.}`, `{}{}`, `{"a":[}]`, "{}\x00", ``,
		strings.Repeat("[", jsonwalk.MaxDepth+2) + strings.Repeat("]", jsonwalk.MaxDepth+2),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var r row
		for range 2 { // the second time, its usage comes from the memo
			if got, want := r.read(line, true) == valid, json.Valid(line); got != want {
				t.Fatalf("valid is %v, want %v", got, want)
			}
		}
	})
}

// BenchmarkReply sets the walker beside what a library does for the same row: validate it, and reach its usage.
func BenchmarkReply(b *testing.B) {
	paths, _ := filepath.Glob("testdata/cases/multi-block-reply/projects/*/*.jsonl")
	text, err := os.ReadFile(paths[0])
	if err != nil {
		b.Fatal(err)
	}
	var reply []byte
	for line := range bytes.Lines(text) {
		if gjson.GetBytes(line, "type").Str == "assistant" {
			reply = line
		}
	}
	r := row{memo: new(usageMemo)}
	var decoded struct {
		Message struct{ Usage struct{} }
	}
	for name, read := range map[string]func() bool{
		"walker": func() bool { r.memo.text = nil; return r.read(reply, true) == valid },
		"gjson": func() bool {
			return gjson.ValidBytes(reply) && members(gjson.ParseBytes(reply), "message", "usage") > 0
		},
		"encoding-json": func() bool { return json.Unmarshal(reply, &decoded) == nil },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if !read() {
					b.Fatal("the reply was not read")
				}
			}
		})
	}
}

// members goes through an object and those along a path, and counts the members of the last.
func members(object gjson.Result, path ...string) (count int) {
	for key, value := range object.ForEach {
		if len(path) == 0 {
			count++
		} else if key.Str == path[0] {
			count = members(value, path[1:]...)
		}
	}
	return count
}
