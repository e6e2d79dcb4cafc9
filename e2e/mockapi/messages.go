package mockapi

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

type object = map[string]any

// serveMessages speaks Anthropic's Messages API.
func (s *Server) serveMessages(w http.ResponseWriter, r *http.Request) {
	request, reply, ok := s.take(w, r)
	if !ok {
		return
	}
	w.Header().Set("request-id", "req_"+rand.Text())
	if e := reply.Error; e != nil {
		writeJSON(w, e.Status, object{"type": "error", "error": object{"type": e.Type, "message": e.Message}})
		return
	}

	m := &message{reply: reply, id: "msg_" + rand.Text(), blocks: []object{}, send: func(string, object) {}}
	if !request.Body.Get("stream").Bool() {
		if m.play(r.Context()) {
			writeJSON(w, http.StatusOK, m.envelope(m.stopReason(), usageObject(*reply.Usage)))
		}
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	m.send = func(event string, data object) {
		data["type"] = event
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, encode(data))
		w.(http.Flusher).Flush()
	}
	m.play(r.Context())
}

// A message turns a reply's parts into stream events, and keeps the blocks that they add up to.
type message struct {
	reply  Reply
	id     string
	send   func(event string, data object)
	blocks []object
	open   string // the type of the block that has not been stopped
}

func (m *message) play(ctx context.Context) (finished bool) {
	early := *m.reply.Usage
	if early.Late {
		early = Usage{Input: early.Input}
	} else {
		early.Output = 1
	}
	m.send("message_start", object{"message": m.envelope(nil, usageObject(early))})
	final := usageObject(*m.reply.Usage)
	if first := m.reply.Declined; first != nil {
		m.startBlock(object{"type": "fallback", "from": object{"model": first.Model}, "to": object{"model": m.reply.Model}, "trigger": refusal(first.Refusal)})
		final["iterations"] = []object{iteration("message", first), iteration("fallback_message", &m.reply)}
	}
	for _, part := range m.reply.Parts {
		switch {
		case part.Gate != nil:
			if !part.Gate.pass(ctx) {
				return false
			}
		case part.Tool != nil:
			m.callTool(part.Tool)
		case part.Thinking != "":
			m.write("thinking", part.Thinking)
		default:
			m.write("text", part.Text)
		}
	}
	m.stopBlock()
	m.send("message_delta", object{
		"delta": object{"stop_reason": m.stopReason(), "stop_sequence": nil, "stop_details": refusal(m.reply.Refusal)},
		"usage": final,
	})
	m.send("message_stop", object{})
	return true
}

// write adds to a block of text or thinking, whose type is also the name of its field.
func (m *message) write(kind, text string) {
	if m.open != kind {
		m.startBlock(object{"type": kind, kind: ""})
	}
	m.last()[kind] = m.last()[kind].(string) + text
	m.delta(object{"type": kind + "_delta", kind: text})
}

func (m *message) callTool(call *ToolCall) {
	m.startBlock(object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": call.Name, "input": object{}})
	if call.Input != nil {
		m.last()["input"] = call.Input
	}
	m.delta(object{"type": "input_json_delta", "partial_json": string(encode(m.last()["input"]))})
	m.stopBlock()
}

func (m *message) startBlock(block object) {
	m.stopBlock()
	m.send("content_block_start", object{"index": len(m.blocks), "content_block": block})
	m.blocks, m.open = append(m.blocks, block), block["type"].(string)
}

func (m *message) last() object { return m.blocks[len(m.blocks)-1] }

func (m *message) delta(delta object) {
	m.send("content_block_delta", object{"index": len(m.blocks) - 1, "delta": delta})
}

func (m *message) stopBlock() {
	if m.open == "thinking" {
		m.last()["signature"] = "bW9jaw=="
		m.delta(object{"type": "signature_delta", "signature": m.last()["signature"]})
	}
	if m.open != "" {
		m.send("content_block_stop", object{"index": len(m.blocks) - 1})
	}
	m.open = ""
}

func refusal(category string) object {
	if category == "" {
		return nil
	}
	return object{"type": "refusal", "category": category}
}

func iteration(kind string, reply *Reply) object {
	usage := usageObject(*reply.Usage)
	usage["type"], usage["model"] = kind, reply.Model
	return usage
}

func (m *message) stopReason() string {
	if m.reply.Refusal != "" {
		return "refusal"
	}
	for _, block := range m.blocks {
		if block["type"] == "tool_use" {
			return "tool_use"
		}
	}
	return "end_turn"
}

func (m *message) envelope(stopReason any, usage object) object {
	return object{
		"id": m.id, "type": "message", "role": "assistant", "model": m.reply.Model,
		"content": m.blocks, "stop_reason": stopReason, "stop_sequence": nil, "usage": usage,
	}
}

func usageObject(u Usage) object {
	usage := object{"input_tokens": u.Input, "output_tokens": u.Output}
	if written := u.CacheWrite5m + u.CacheWrite1h; written+u.CacheRead > 0 {
		usage["cache_read_input_tokens"] = u.CacheRead
		usage["cache_creation_input_tokens"] = written
		usage["cache_creation"] = object{"ephemeral_5m_input_tokens": u.CacheWrite5m, "ephemeral_1h_input_tokens": u.CacheWrite1h}
	}
	return usage
}

func serveTokenCount(w http.ResponseWriter, r *http.Request) {
	const bytesPerToken = 4
	size, _ := io.Copy(io.Discard, r.Body)
	writeJSON(w, http.StatusOK, object{"input_tokens": size / bytesPerToken})
}

func (s *Server) serveModels(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	ids := s.models
	s.mu.Unlock()
	if ids == nil {
		http.NotFound(w, r)
		return
	}
	data := make([]object, len(ids))
	for i, id := range ids {
		data[i] = object{"id": id, "type": "model", "object": "model", "display_name": id}
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": data, "has_more": false})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	w.Write(encode(value))
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("mockapi: a script holds a value that is not JSON: %v", err))
	}
	return data
}
