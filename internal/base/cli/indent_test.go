package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestPrintJSONIndentsAsTheStandardEncoderDoes(t *testing.T) {
	row := map[string]any{`a"{[,:\`: `<\"}],\\`, "empty": []any{[]int{}, struct{}{}, "", nil}, "raw": json.RawMessage(" [ 1 , {\n} ] "), "usd": -1.5e-9}
	for _, value := range []any{nil, 7, "é", []int{}, row, slices.Repeat([]any{row}, 1000), strings.Repeat("long", 20_000)} {
		var got, want strings.Builder
		standard := json.NewEncoder(&want)
		standard.SetEscapeHTML(false)
		standard.SetIndent("", "  ")
		if err := standard.Encode(value); err != nil {
			t.Fatal(err)
		}
		if err := PrintJSON(&got, value); err != nil || got.String() != want.String() {
			t.Errorf("got %.300s, %v; want %.300s", got.String(), err, want.String())
		}
	}
}
