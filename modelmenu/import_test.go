package modelmenu_test

import (
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

// Whatever a price file holds, what is imported from it must load.
func FuzzImport(f *testing.F) {
	f.Add(`{"claude-opus-6":{"litellm_provider":"anthropic","input_cost_per_token":1e-6,"output_cost_per_token":2e-6,
		"cache_read_input_token_cost":1e-7,"input_cost_per_token_above_200k_tokens":2e-6,"output_cost_per_token_above_200k_tokens":3e-6}}`)
	f.Fuzz(func(t *testing.T, priceFile string) {
		found, _ := modelmenu.Import([]byte(priceFile), models.Builtin(), today)
		for _, model := range found {
			if _, err := models.New(models.Corrections{model.ID: model.Correction}); err != nil {
				t.Error(err)
			}
		}
	})
}
