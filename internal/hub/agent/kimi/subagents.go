package kimi

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent/saved"
)

// subAgents reads what a process's sub-agents ask approval for. Over ACP, kimi leaves out their arguments.
type subAgents struct {
	transcripts func() []saved.File
	places      map[string]agent.Place
	unclaimed   []gjson.Result // each is used once, as two sub-agents can give their calls the same id
}

func newSubAgents(transcripts func() []saved.File) *subAgents {
	s := &subAgents{transcripts: transcripts, places: map[string]agent.Place{}}
	for _, file := range transcripts() {
		s.places[file.Path] = agent.Place{Offset: file.Size}
	}
	return s
}

// Arguments implements acp.Informer. It waits a moment, as kimi can ask before it has saved the request.
func (s *subAgents) Arguments(callID string) gjson.Result {
	const savedWithin = 2 * time.Second
	_, id, _ := strings.Cut(callID, ":") // after the turn's number
	for deadline := time.Now().Add(savedWithin); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		s.catchUp()
		i := slices.IndexFunc(s.unclaimed, func(row gjson.Result) bool { return row.Get("toolCallId").Str == id })
		if i < 0 {
			continue
		}
		display := s.unclaimed[i].Get("request.display")
		s.unclaimed = slices.Delete(s.unclaimed, i, i+1)
		if display.Get("kind").Str == "generic" {
			return display.Get("detail")
		}
		return display
	}
	return gjson.Result{}
}

func (s *subAgents) catchUp() {
	for _, file := range s.transcripts() {
		s.places[file.Path], _ = saved.NewRows([]saved.File{file}, s.places[file.Path], func(row gjson.Result) {
			if row.Get("type").Str == "interaction.request" {
				s.unclaimed = append(s.unclaimed, row)
			}
		}) // if it cannot be read, the card says that it lacks the arguments
	}
	slices.SortStableFunc(s.unclaimed, func(a, b gjson.Result) int { return cmp.Compare(a.Get("time").Int(), b.Get("time").Int()) })
}
