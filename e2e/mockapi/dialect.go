package mockapi

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// takeList is take for a dialect that has its conversation under another key. The
// request is recorded with each entry as the content of a message. An error is sent here.
func (s *Server) takeList(w http.ResponseWriter, r *http.Request, key string, fromModel func(gjson.Result) bool) (Reply, bool) {
	raw, _ := io.ReadAll(r.Body) // it fails only if the client has left
	var messages []object
	for _, entry := range gjson.GetBytes(raw, key).Array() {
		role := "user"
		if fromModel(entry) {
			role = "assistant"
		}
		messages = append(messages, object{"role": role, "content": entry.Value()})
	}
	inPath, _, _ := strings.Cut(r.PathValue("call"), ":")
	model := cmp.Or(gjson.GetBytes(raw, "model").Str, inPath)
	r.Body = io.NopCloser(bytes.NewReader(encode(object{"messages": messages, "model": model, "tools": gjson.GetBytes(raw, "tools").Value()})))
	_, reply, ok := s.take(w, r)
	if e := reply.Error; ok && e != nil {
		writeJSON(w, e.Status, object{"error": object{"code": e.Status, "type": e.Type, "message": e.Message}})
		return reply, false
	}
	return reply, ok
}
