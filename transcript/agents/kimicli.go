package agents

import (
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
)

// A kimiCLIRow is from Kimi CLI, which came before Kimi Code. It names no model.
type kimiCLIRow struct {
	Seconds float64 `key:"timestamp"`
	Message struct {
		Payload struct {
			kimiStatus
			Subagent struct {
				Status kimiStatus `key:"payload"`
			} `key:"event"`
		} `key:"payload"`
	} `key:"message"`
}

type kimiStatus struct {
	ID    string `key:"message_id"`
	Usage struct {
		Input   int64 `key:"input_other"`
		Output  int64 `key:"output"`
		Read    int64 `key:"input_cache_read"`
		Written int64 `key:"input_cache_creation"`
	} `key:"token_usage"`
}

func isKimiStatus(line []byte) bool {
	kind := jsonwalk.Find(line, "message", "type")
	return kind == "StatusUpdate" || kind == "SubagentEvent" && jsonwalk.Find(line, "message", "payload", "event", "type") == "StatusUpdate"
}

// takeStatus finds a subagent's call in its own file, and often in its parent's too.
func (k *kimi) takeStatus(log *jsonLog, row *kimiCLIRow) {
	session, status := k.Owner, row.Message.Payload.kimiStatus
	if inner := row.Message.Payload.Subagent.Status; inner != (kimiStatus{}) {
		session.Side, status = true, inner
	}
	call := transcript.Call{Requested: k.model(log, ""), Tokens: kimiUsage(status.Usage).tokens()}
	if row.Seconds >= 1 {
		call.Time = time.UnixMilli(int64(row.Seconds * 1000)).UTC()
	}
	if status.ID != "" {
		call.ID = log.id(status.ID, call.Tokens)
	} else if call.ID = log.id("", call.Tokens, call.Time.UnixMilli()); k.Owner.Side {
		return // it could not be told from its parent's row
	}
	log.add(session, call)
}
