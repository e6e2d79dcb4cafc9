package mockapi

import (
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

// SpeakGemini adds Google's streamGenerateContent, as Gemini CLI uses it. A reply has only text and tool calls.
func (s *Server) SpeakGemini() {
	s.Handle("POST /v1beta/models/{call}", func(w http.ResponseWriter, r *http.Request) {
		reply, ok := s.takeList(w, r, "contents", func(content gjson.Result) bool { return content.Get("role").Str == "model" })
		if !ok {
			return
		}
		var parts []object
		for _, part := range reply.Parts {
			if part.Tool != nil {
				parts = append(parts, object{"functionCall": object{"name": part.Tool.Name, "args": part.Tool.Input}})
			} else {
				parts = append(parts, object{"text": part.Text})
			}
		}
		w.Header().Set("Content-Type", "text/event-stream")
		candidate := object{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}
		fmt.Fprintf(w, "data: %s\n\n", encode(object{"candidates": []object{candidate}}))
	})
}
