package mockapi

import (
	"crypto/rand"
	"fmt"
	"net/http"
)

// serveChatCompletions speaks OpenAI's chat completions, as kimi and qwen do.
func (s *Server) serveChatCompletions(w http.ResponseWriter, r *http.Request) {
	request, reply, ok := s.take(w, r)
	if !ok {
		return
	}
	if e := reply.Error; e != nil {
		writeJSON(w, e.Status, object{"error": object{"type": e.Type, "message": e.Message}})
		return
	}

	id, streams := "chatcmpl-"+rand.Text(), request.Body.Get("stream").Bool()
	send := func(choice, usage object) {
		if streams {
			choice["index"] = 0
			chunk := object{"id": id, "object": "chat.completion.chunk", "model": reply.Model, "choices": []object{choice}, "usage": usage}
			fmt.Fprintf(w, "data: %s\n\n", encode(chunk))
			w.(http.Flusher).Flush()
		}
	}
	if streams {
		w.Header().Set("Content-Type", "text/event-stream")
	}

	text, calls, finish := "", []object{}, "stop"
	for _, part := range reply.Parts {
		delta := object{"role": "assistant"}
		switch {
		case part.Gate != nil:
			if !part.Gate.pass(r.Context()) {
				return
			}
			continue
		case part.Tool != nil:
			call := functionCall(len(calls), part.Tool)
			delta["tool_calls"], calls, finish = []object{call}, append(calls, call), "tool_calls"
		case part.Thinking != "":
			delta["reasoning_content"] = part.Thinking
		default:
			delta["content"], text = part.Text, text+part.Text
		}
		send(object{"delta": delta}, nil)
	}

	usage := completionUsage(*reply.Usage)
	if streams {
		send(object{"delta": object{}, "finish_reason": finish}, usage)
		fmt.Fprint(w, "data: [DONE]\n\n")
		return
	}
	choice := object{"index": 0, "finish_reason": finish, "message": object{"role": "assistant", "content": text, "tool_calls": calls}}
	writeJSON(w, http.StatusOK, object{"id": id, "object": "chat.completion", "model": reply.Model, "choices": []object{choice}, "usage": usage})
}

func functionCall(index int, call *ToolCall) object {
	arguments := "{}"
	if call.Input != nil {
		arguments = string(encode(call.Input))
	}
	return object{"index": index, "id": "call_" + rand.Text(), "type": "function", "function": object{"name": call.Name, "arguments": arguments}}
}

func completionUsage(u Usage) object {
	prompt := u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h
	return object{
		"prompt_tokens": prompt, "completion_tokens": u.Output, "total_tokens": prompt + u.Output,
		"prompt_tokens_details":     object{"cached_tokens": u.CacheRead},
		"completion_tokens_details": object{"reasoning_tokens": u.Reasoning},
	}
}
