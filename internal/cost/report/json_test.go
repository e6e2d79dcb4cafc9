package report

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestJSONIsTheSameInChunks(t *testing.T) {
	for _, count := range []int{0, 1, chunkRows, chunkRows + 1, 3 * chunkRows} {
		rows := make([]modelJSON, count)
		for i := range rows {
			rows[i] = modelJSON{Name: "\n  ]", Cost: float64(i)}
		}
		report := Report{JSON: map[string]any{"rows": rows, "totals": totalsJSON{Unpriced: []string{"a", "b"}}, "id": "x"}}
		want, _ := json.MarshalIndent(report.JSON, "", indent)
		var got strings.Builder
		if err := report.WriteJSON(&got); err != nil || got.String() != string(want)+"\n" {
			t.Errorf("%d rows: %v\n%s", count, err, &got)
		}
	}
}
