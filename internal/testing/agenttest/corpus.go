package agenttest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// WriteCorpus fills the default folders in a home with about so many bytes for each of the five agents, over the
// 60 days before end. It returns what each was billed, by its name. A seed always gives the same calls.
//
// The rows are shaped like those of real runs. Most bytes are tools' output, about 15 KB for each call: an estimate, not a measurement.
func WriteCorpus(t testing.TB, home string, bytesPerAgent int64, seed uint64, end time.Time) map[string]Call {
	t.Helper()
	db := NewDatabase(t, filepath.Join(home, ".local/share/opencode/opencode.db"))
	defer db.Close()
	billed := map[string]Call{}
	for i, agent := range []struct {
		name, model string
		write       func(*session) (size int)
	}{
		{"codex", "gpt-5.4", (*session).codex},
		{"gemini", "gemini-2.5-pro", (*session).gemini},
		{"opencode", "glm-4.7", func(s *session) int { return s.openCode(db) }},
		{"kimi", "kimi-k2.5", (*session).kimi},
		{"qwen", "qwen3-coder-plus", (*session).qwen},
	} {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		var sum Call
		for size := int64(0); size < bytesPerAgent; {
			s := newSession(t, home, random, agent.model, end)
			size += int64(agent.write(s))
			for _, call := range s.calls {
				sum.Add(call)
			}
		}
		billed[agent.name] = sum
	}
	return billed
}

type session struct {
	t                            testing.TB
	random                       *rand.Rand
	home, id, project, directory string
	start                        time.Time
	calls                        []Call
}

func newSession(t testing.TB, home string, random *rand.Rand, model string, end time.Time) *session {
	id := func() string {
		return fmt.Sprintf("%08x-0000-4000-8000-%012x", random.Uint32(), random.Uint64()>>16)
	}
	s := &session{t: t, random: random, home: home, id: id(), project: fmt.Sprint("project-", random.IntN(12))}
	s.directory = "/home/dev/" + s.project
	s.start = end.Add(-24*time.Hour - time.Duration(random.Int64N(59*24*3600))*time.Second)
	for i := range int64(1 + random.ExpFloat64()*35) {
		output := 50 + random.Int64N(900)
		s.calls = append(s.calls, Call{id(), model, s.start.Add(time.Duration(i+1) * 20 * time.Second), 200 + random.Int64N(4000), 12_000 + i%60*2500, output, output / 3})
	}
	return s
}

const sourceLine = `\tif err := store.Save(ctx, \"order\", order); err != nil { // keep the basket\n`

var source = strings.Repeat(sourceLine, 8000)

// text is the inside of a JSON string of about that mean size.
func (s *session) text(mean int) string {
	count := 1 + int(s.random.ExpFloat64()*float64(mean))/len(sourceLine)
	return source[:min(count*len(sourceLine), len(source))]
}

func (s *session) save(path, text string) (size int) {
	path = filepath.Join(s.home, path)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(s.t, os.WriteFile(path, []byte(text), 0o644))
	return len(text)
}

func (s *session) codex() int {
	var log strings.Builder
	log.WriteString(CodexRow(s.start, "session_meta", fmt.Sprintf(`{"session_id":%q,"id":%[1]q,"cwd":%q,"source":"cli","base_instructions":{"text":"%s"}}`, s.id, s.directory, source[:230*len(sourceLine)])))
	var total Call
	var turn string
	for i, call := range s.calls {
		if total.Add(call); i%8 == 0 {
			turn = call.ID
			log.WriteString(CodexRow(call.Time, "turn_context", fmt.Sprintf(`{"turn_id":%q,"cwd":%q,"model":%q}`, turn, s.directory, call.Model)))
		}
		output := s.text(5000)
		log.WriteString(CodexRow(call.Time, "response_item", `{"type":"reasoning","encrypted_content":"`+s.text(2000)+`"}`) +
			CodexRow(call.Time, "response_item", `{"type":"custom_tool_call","name":"exec","input":"`+s.text(500)+`"}`) +
			call.CodexRecord(turn, total) +
			CodexRow(call.Time, "event_msg", `{"type":"item_completed","item":{"type":"CommandExecution","aggregated_output":"`+output+`"}}`) +
			CodexRow(call.Time, "response_item", `{"type":"custom_tool_call_output","output":"`+output+`"}`) +
			call.CodexCount(total))
	}
	return s.save(s.start.Format(".codex/sessions/2006/01/02/rollout-2006-01-02T15-04-05-")+s.id+".jsonl", log.String())
}

func (s *session) gemini() int {
	var log strings.Builder
	fmt.Fprintf(&log, `{"sessionId":%q,"projectHash":"f121","startTime":%q,"kind":"main"}`+"\n", s.id, ISO(s.start))
	for _, call := range s.calls {
		touch := fmt.Sprintf(`{"$set":{"lastUpdated":%q}}`+"\n", ISO(call.Time))
		tool := `,"toolCalls":[{"name":"run_shell_command","args":{"command":"` + s.text(500) + `"}`
		result := `[{"functionResponse":{"name":"run_shell_command","response":{"output":"` + s.text(6000) + `"}}}]`
		log.WriteString(call.Gemini("") + touch + call.Gemini(tool+`,"status":"scheduled"}]`) + call.Gemini(tool+`,"status":"success","result":`+result+`}]`))
		fmt.Fprintf(&log, `{"id":"u%s","timestamp":%q,"type":"user","content":%s}`+"\n%s", call.ID, ISO(call.Time), result, touch)
	}
	s.save(".gemini/tmp/"+s.project+"/.project_root", s.directory)
	return s.save(".gemini/tmp/"+s.project+"/chats/session-"+s.id+".jsonl", log.String())
}

func (s *session) openCode(db *Database) (size int) {
	db.Exec("BEGIN")
	defer db.Exec("COMMIT")
	db.Session("ses_"+s.id, "", s.directory, s.start)
	for i, call := range s.calls {
		if i%8 == 0 {
			db.Message("msg_u"+call.ID, "ses_"+s.id, call.Time, `{"role":"user","agent":"build"}`)
		}
		message, part := call.OpenCode(), `{"type":"tool","tool":"bash","state":{"status":"completed","output":"`+s.text(13_000)+`"}}`
		db.Message("msg_"+call.ID, "ses_"+s.id, call.Time, message)
		db.Part("prt_"+call.ID, "msg_"+call.ID, part)
		size += len(message) + len(part) + 1000 // pages are not full
	}
	return size
}

func (s *session) kimi() int {
	var log strings.Builder
	log.WriteString(`{"type":"metadata","protocol_version":"1.5"}` + "\n" + `{"type":"profile.bind","agentId":"main","systemPrompt":"` + source[:700*len(sourceLine)] + `"}` + "\n")
	event := func(kind, text string) string {
		return `{"type":"context.append_loop_event","agentId":"main","event":{"type":"` + kind + `","text":"` + text + `"}}` + "\n"
	}
	for _, call := range s.calls {
		log.WriteString(event("step.begin", "") + call.KimiRecord(call.Model, "turn") + event("content.part", s.text(1500)) +
			event("tool.call", s.text(500)) + event("tool.result", s.text(10_000)) + call.KimiStepEnd())
	}
	dir := ".kimi-code/sessions/wd_" + s.project + "/session_" + s.id
	s.save(dir+"/state.json", fmt.Sprintf(`{"id":"session_%s","version":2,"cwd":%q}`, s.id, s.directory))
	return s.save(dir+"/agents/main/wire.jsonl", log.String())
}

func (s *session) qwen() int {
	var log strings.Builder
	for _, call := range s.calls {
		log.WriteString(call.Qwen(s.id, s.directory) +
			QwenRow("t"+call.ID, s.id, s.directory, call.Time, "system", `,"subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.tool_call","function_args":{"command":"`+s.text(500)+`"}}}`) +
			QwenRow("r"+call.ID, s.id, s.directory, call.Time, "tool_result", `,"message":{"role":"user","parts":[{"functionResponse":{"response":{"output":"`+s.text(12_000)+`"}}}]}`))
	}
	return s.save(".qwen/projects/-home-dev-"+s.project+"/chats/"+s.id+".jsonl", log.String())
}
