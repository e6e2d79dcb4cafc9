package transcript

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"
)

// A Refusal is a request that a model declined. One that came before any output has no row
// of its own, so its tokens are only in the [CostState], which has them even if it is free.
type Refusal struct {
	Time  time.Time `json:"time"`
	Model string    `json:"model"`
	Free  bool      `json:"free,omitempty"`
}

func (r Refusal) compare(other Refusal) int {
	return cmp.Or(r.Time.Compare(other.Time), cmp.Compare(r.Model, other.Model), compareBool(r.Free, other.Free))
}

// isBilledCategory is for a refusal before any output; any other is billed. The list is from
// https://platform.claude.com/docs/en/build-with-claude/refusals-and-fallback/pricing.
func isBilledCategory(category string) bool {
	return category == "bio" || category == "frontier_llm" || category == "reasoning_extraction"
}

// Billed is not known for an attempt that was refused before any output, if its row does not say why.
func (s Step) Billed() (billed, known bool) {
	if s.Source != Attempt || s.Output > 0 {
		return true, true
	}
	return isBilledCategory(s.Category), s.Category != ""
}

func (r *row) isFreeRefusal() bool {
	return string(r.stopReason) == "refusal" && r.usage.tokens.Output == 0 && !isBilledCategory(string(r.category)) && !r.hasPlaceholder()
}

// fallbackCategory is why the server fell back from a model, if a reply's content tells.
func fallbackCategory(content []byte, model string) string {
	for _, block := range gjson.ParseBytes(content).ForEach {
		if block.Get("type").Str == "fallback" && (model == "" || block.Get("from.model").Str == model) {
			if category := block.Get("trigger.category"); category.Exists() {
				return cmp.Or(category.Str, "none")
			}
		}
	}
	return ""
}
