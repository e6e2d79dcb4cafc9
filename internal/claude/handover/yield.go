package handover

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/lines"
	"github.com/cloudcli-kit/cloudcli-kit/internal/claude/typed"
)

// Yield makes the next resume go on from the newest work, and not from this terminal's older branch.
//
// Claude Code saves even the note of a prompt that was held back, and as it exits it marks its own last row
// as the place to go on from. The latest such mark holds, so Yield adds another.
func (t Terminal) Yield() error {
	for line := range lines.Backward(t.Transcript) {
		row := gjson.ParseBytes(line.Text)
		if !isWork(row) {
			continue
		}
		file, err := os.OpenFile(t.Transcript, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		err = json.NewEncoder(file).Encode(struct {
			Type    string `json:"type"`
			Leaf    string `json:"leafUuid"`
			Session string `json:"sessionId"`
		}{"last-prompt", row.Get("uuid").Str, t.session()})
		return errors.Join(err, file.Close())
	}
	return nil
}

// isWork is false of the rows that a terminal writes even while it is held back.
func isWork(row gjson.Result) bool {
	if kind := typed.Read(row).Kind; kind != "" {
		return kind == typed.Message
	}
	isConversation := row.Get("type").Str == "user" || row.Get("type").Str == "assistant"
	return isConversation && !row.Get("isMeta").Bool() && !row.Get("isSidechain").Bool() && !typed.IsFiller(row)
}
