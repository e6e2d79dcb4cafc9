package mockapi

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// SpeakGemini adds Google's generateContent and streamGenerateContent, as Gemini CLI uses them. A reply has only text and tool calls.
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
		u := reply.Usage
		prompt := u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h
		answer := object{
			"candidates":   []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
			"modelVersion": reply.Model,
			"usageMetadata": object{"promptTokenCount": prompt, "cachedContentTokenCount": u.CacheRead,
				"candidatesTokenCount": u.Output - u.Reasoning, "thoughtsTokenCount": u.Reasoning, "totalTokenCount": prompt + u.Output},
		}
		if strings.HasSuffix(r.URL.Path, ":generateContent") {
			writeJSON(w, http.StatusOK, answer)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\n\n", encode(answer))
	})
}
