package transcript

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzRowAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"type":"assistant","message":{"id":"a","usage":{"input_tokens":12,"iterations":[{"output_tokens":1e3}]}},"cwd":"C:\\x\u00e9"}`,
		` { "t\u0079pe" : "user" , "data" : { "message" : [ true , false , null , -0.5E+3 ] } } `,
		`{"modelUsage":{"m":{"costUSD":0.25,"inputTokens":012}},"attachment":{"came":{"usage":{}}}}`,
		`{"a":"a long enough string with a \q in it"}`, "{\"a\":\"a long enough string with a \t in it\"}",
		`{"a":"\u12G4"}`, `{"a":1,}`, `{"a" 1}`, `[1,]`, `{"a":tru}`, `{"startTime":1.}`, `{}{}`, `{"a":[}]`, "{}\x00", ``,
		strings.Repeat("[", maxDepth+2) + strings.Repeat("]", maxDepth+2),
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
