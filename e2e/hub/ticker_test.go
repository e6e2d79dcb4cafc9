package hub_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const tickerFlag = "-be-the-ticker"

// addTicker configures a fourth agent, as a user would. It is this test binary.
func (h *hub) addTicker(t testing.TB) {
	h.Write(t, ".config/cloudcli/hub-agents.json", string(encode(t, object{"ticker": object{
		"command": []string{self(t), tickerFlag},
		"modes":   object{"ask": object{"allows": "Only talks."}},
	}})))
}

// runTicker is the least ACP agent. To the prompt "COUNT PAUSE KIND" it sends
// COUNT updates, each with the time: pieces of text, unless KIND names another.
func runTicker() {
	send := func(frame object) { json.NewEncoder(os.Stdout).Encode(frame) }
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := gjson.Parse(lines.Text())
		var count int
		var pause, kind string
		fmt.Sscan(request.Get("params.prompt.0.text").Str, &count, &pause, &kind)
		wait, _ := time.ParseDuration(pause)
		for i := range count {
			text := fmt.Sprintf("tick %d at %d\n\n", i, time.Now().UnixMicro())
			update := object{"sessionUpdate": "agent_message_chunk", "content": object{"type": "text", "text": text}}
			if kind != "" {
				update = object{"sessionUpdate": kind, "toolCallId": fmt.Sprint(i), "title": "Tick", "rawInput": object{"query": text}}
			}
			send(object{"method": "session/update", "params": object{"update": update}})
			time.Sleep(wait)
		}
		send(object{"id": request.Get("id").Int(), "result": object{"sessionId": "one", "stopReason": "end_turn"}})
	}
}
