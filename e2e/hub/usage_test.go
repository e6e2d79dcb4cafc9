package hub_test

import (
	"os"
	"strings"
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
	"github.com/cloudcli-kit/cloudcli-kit/e2e/mockapi"
)

func TestTheHubAloneRecordsWhatATurnCost(t *testing.T) {
	t.Parallel()
	h := newHub(t).start(t)
	h.api.Script("record-me", mockapi.Say("Done.").WithUsage(mockapi.Usage{Input: 1, Output: 4242}))
	h.send(t, h.create(t, "claude", "ask"), "record-me")
	harness.Eventually(t, "the call in the ledger", func() bool {
		record, _ := os.ReadFile(h.Path(".local/share/cloudcli/usage.ledger/claude.jsonl"))
		return strings.Contains(string(record), `"output":4242`)
	})
}
