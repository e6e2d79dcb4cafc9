package jsonwalk

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type Item struct {
	N int64 `key:"n"`
}

type sample struct {
	Name string `key:"name"`
	Item
	Cost  float64   `key:"cost"`
	On    bool      `key:"on"`
	Raw   Raw       `key:"raw"`
	At    time.Time `key:"at"`
	Inner Item      `key:"inner"`
	List  []Item    `key:"list"`
}

func TestDecode(t *testing.T) {
	at := time.UnixMilli(1796119200000).UTC()
	decoder, got := NewDecoder[sample](100), sample{}
	for _, c := range []struct {
		text  string
		want  sample
		sound bool
	}{
		{`{"other":{"n":9},"name":"a\u00e9","n":1,"cost":0.5,"on":true,"raw": [1, {}] ,"at":"2026-12-01T11:00:00+01:00","inner":{"n":2},"list":[{"n":3},7,{"n":4}]}`,
			sample{"aé", Item{1}, 0.5, true, "[1, {}]", at, Item{2}, []Item{{3}, {}, {4}}}, true},
		{`{"name":7,"n":null,"cost":"x","on":1,"raw":null,"at":1796119200000,"inner":"x","list":{}}`, sample{At: at}, true},
		{`{"at":"yesterday","n":101}`, sample{}, false},
		{`{"inner":{"n":"1"}}`, sample{}, false},
	} {
		valid, sound := decoder.Decode([]byte(c.text), &got)
		if diff := cmp.Diff(c.want, got); diff != "" || !valid || sound != c.sound {
			t.Errorf("%s: valid %v, sound %v\n%s", c.text, valid, sound, diff)
		}
	}
}

func TestFindNeedsOnlyTheStart(t *testing.T) {
	text := []byte(`{"a":{"type":"no"},"b":{"x":[1],"type":"yes","cut`)
	if Find(text, "b", "type") != "yes" || Find(text, "type") != "" || Find(text, "a", "x") != "" || Find(text, "b") != "" {
		t.Error("a wrong member was found")
	}
}

func FuzzDecodeAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"name":"a","list":[{"n":1}],"raw":{"a":[]},"at":12}`, `{"raw":}`, `{"raw":[1`, `{"list":[{"n":1},]}`, `{"at":"`} {
		f.Add([]byte(seed))
	}
	decoder := NewDecoder[sample](100)
	f.Fuzz(func(t *testing.T, text []byte) {
		if valid, _ := decoder.Decode(text, new(sample)); valid != json.Valid(text) {
			t.Errorf("valid is %v", valid)
		}
	})
}
