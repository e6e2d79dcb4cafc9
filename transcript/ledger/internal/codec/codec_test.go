package codec

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// fill sets about half of all fields, whatever a session has come to hold.
func fill(v reflect.Value, random *rand.Rand) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		for _, field := range v.Fields() {
			fill(field, random)
		}
	case random.IntN(2) == 0:
	case kind == reflect.Struct:
		v.Set(reflect.ValueOf(time.UnixMilli(random.Int64N(1 << 42)).UTC()))
	case kind == reflect.Bool:
		v.SetBool(true)
	case kind == reflect.String:
		v.SetString([]string{"same", "\"\\\n\x00é😀", strconv.Itoa(random.IntN(99))}[random.IntN(3)])
	case v.CanInt():
		v.SetInt(int64(random.Uint64()) >> random.IntN(64))
	case v.CanUint():
		v.SetUint(random.Uint64())
	case v.CanFloat():
		v.SetFloat(random.ExpFloat64() / float64(random.Uint32()))
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random)
	default:
		count := random.IntN(20)
		v.Set(reflect.MakeSlice(v.Type(), count, count))
		for i := range count {
			fill(v.Index(i), random)
		}
	}
}

func TestASessionComesBackFromBothEncodings(t *testing.T) {
	c, random := For[transcript.Session](), rand.New(rand.NewPCG(1, 2))
	var memory Memory
	var fromBytes transcript.Session
	for range 200 {
		var want, fromJSON transcript.Session
		fill(reflect.ValueOf(&want).Elem(), random)
		fromBytes = transcript.Session{Calls: fromBytes.Calls[:0]}
		c.Decode(&memory, c.Append(&memory, nil, &want), &fromBytes)
		err := json.Unmarshal(c.AppendJSON(nil, &want), &fromJSON)
		if diff := cmp.Diff(want, fromBytes, cmpopts.EquateEmpty()) + cmp.Diff(want, fromJSON, cmpopts.EquateEmpty()); diff != "" || err != nil {
			t.Fatal(err, diff)
		}
	}
}

func TestANewFieldChangesTheLayout(t *testing.T) {
	type before struct{ Items []struct{ A int64 } }
	type after struct{ Items []struct{ A, B int64 } }
	if For[before]().Layout() == For[after]().Layout() {
		t.Error("an index of the one would be read as the other")
	}
}
