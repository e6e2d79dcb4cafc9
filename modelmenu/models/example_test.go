package models_test

import (
	"fmt"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

func Example() {
	model, _ := models.Builtin().Lookup("us.anthropic.claude-haiku-4-5-20251001-v1:0")
	call := models.Usage{Input: 1000, Output: 2000, CacheWrite5m: 7000, CacheRead: 50_000}
	fmt.Printf("%s: $%.5f\n", model.Name, model.Cost(call, time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)))
	// Output: Haiku 4.5: $0.02475
}
