package transcript_test

import (
	"testing"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func TestAGuessedModelStands(t *testing.T) {
	first := transcript.Call{Requested: "kimi-k2.5", Tokens: transcript.Tokens{Output: 1}}
	later := first
	if later.Requested = "kimi-k3"; first.Merge(&later) || first.Requested != "kimi-k2.5" {
		t.Errorf("a later reading has made it %s", first.Requested)
	}
}
