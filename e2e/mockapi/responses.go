package mockapi

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// FreeformTool calls a tool of the Responses API whose input is text, such as Codex's exec.
func FreeformTool(name, text string) Part { return Tool(name, object{"": text}) }

// SpeakResponses adds OpenAI's Responses API, as Codex uses it. A reply is one text or one tool call.
func (s *Server) SpeakResponses() {
	s.Handle("POST /v1/responses", func(w http.ResponseWriter, r *http.Request) {
		reply, ok := s.takeList(w, r, "input", func(item gjson.Result) bool {
			return item.Get("role").Str == "assistant" || strings.HasSuffix(item.Get("type").Str, "_call")
		})
		if !ok {
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		send := func(kind, key string, value object) {
			fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(object{"type": kind, key: value}))
		}
		response := object{"id": "resp_" + rand.Text()}
		send("response.created", "response", response)
		send("response.output_item.done", "item", responseItem(reply.Parts[0]))
		u := reply.Usage
		written := u.CacheWrite5m + u.CacheWrite1h
		prompt := u.Input + u.CacheRead + written
		response["usage"] = object{
			"input_tokens": prompt, "input_tokens_details": object{"cached_tokens": u.CacheRead, "cache_write_tokens": written},
			"output_tokens": u.Output, "output_tokens_details": object{"reasoning_tokens": u.Reasoning}, "total_tokens": prompt + u.Output,
		}
		send("response.completed", "response", response)
	})
}

func responseItem(part Part) object {
	if part.Tool == nil {
		return object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": part.Text}}}
	}
	id := "call_" + rand.Text()
	if text, ok := part.Tool.Input[""]; ok {
		return object{"type": "custom_tool_call", "call_id": id, "name": part.Tool.Name, "input": text}
	}
	call := object{"type": "function_call", "call_id": id, "name": part.Tool.Name, "arguments": string(encode(part.Tool.Input))}
	if namespace, name, found := strings.Cut(part.Tool.Name, "."); found {
		call["namespace"], call["name"] = namespace, name
	}
	return call
}
