// Package agenttest makes up the logs of Codex, Gemini CLI, OpenCode, Kimi Code and Qwen Code, in the shapes that they write.
//
// Start with [Call], which has a method for each agent's row, or with [WriteCorpus].
package agenttest

import (
	"fmt"
	"time"
)

// A Call is one billed request. Reasoning is a part of Output, and no other counts overlap.
type Call struct {
	ID, Model                           string
	Time                                time.Time
	Input, CacheRead, Output, Reasoning int64
}

// Add adds the counts of other to c.
func (c *Call) Add(other Call) {
	c.Input, c.CacheRead = c.Input+other.Input, c.CacheRead+other.CacheRead
	c.Output, c.Reasoning = c.Output+other.Output, c.Reasoning+other.Reasoning
}

func (c Call) prompt() int64 { return c.Input + c.CacheRead }
func (c Call) total() int64  { return c.prompt() + c.Output }

// ISO is a time as JavaScript writes it.
func ISO(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

// CodexRow wraps a payload, which is JSON.
func CodexRow(at time.Time, kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":%q,"ordinal":1,"type":%q,"payload":%s}`+"\n", ISO(at), kind, payload)
}

func (c Call) codexUsage() string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"cache_write_input_tokens":0,"output_tokens":%d,"reasoning_output_tokens":%d,"total_tokens":%d}`,
		c.prompt(), c.CacheRead, c.Output, c.Reasoning, c.total())
}

// CodexRecord is the call's own row. Total is the sum of its session up to and including it.
func (c Call) CodexRecord(turn string, total Call) string {
	return CodexRow(c.Time, "token_usage_record", fmt.Sprintf(`{"turn_id":%q,"root_turn_id":%[1]q,"response_id":"resp_%s","model":%q,"usage":%s,"turn_token_usage":%s,"thread_token_usage":%[5]s}`,
		turn, c.ID, c.Model, c.codexUsage(), total.codexUsage()))
}

// CodexCount is the event that follows the record, and all that older versions write.
func (c Call) CodexCount(total Call) string {
	return CodexRow(c.Time, "event_msg", fmt.Sprintf(`{"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s,"model_context_window":258400},`+
		`"rate_limits":{"limit_id":"codex","limit_name":null,"primary":null,"secondary":null,"credits":null,"plan_type":null}}`, total.codexUsage(), c.codexUsage()))
}

// Gemini is a reply. More is further members, each after a comma.
func (c Call) Gemini(more string) string {
	return fmt.Sprintf(`{"id":%q,"timestamp":%q,"type":"gemini","content":"","thoughts":[],"tokens":{"input":%d,"output":%d,"cached":%d,"thoughts":%d,"tool":0,"total":%d},"model":%q%s}`+"\n",
		c.ID, ISO(c.Time), c.prompt(), c.Output-c.Reasoning, c.CacheRead, c.Reasoning, c.total(), c.Model, more)
}

// OpenCode is the data of a finished message.
func (c Call) OpenCode() string {
	return fmt.Sprintf(`{"parentID":"msg_0","role":"assistant","mode":"build","agent":"build","path":{"cwd":"/home/dev/shop","root":"/"},"cost":0,`+
		`"tokens":{"total":%d,"input":%d,"output":%d,"reasoning":%d,"cache":{"write":0,"read":%d}},"modelID":%q,"providerID":"zai","time":{"created":%d,"completed":%d},"finish":"stop"}`,
		c.total(), c.Input, c.Output-c.Reasoning, c.Reasoning, c.CacheRead, c.Model, c.Time.UnixMilli(), c.Time.UnixMilli()+900)
}

func (c Call) kimiUsage() string {
	return fmt.Sprintf(`{"inputOther":%d,"output":%d,"inputCacheRead":%d,"inputCacheCreation":0}`, c.Input, c.Output, c.CacheRead)
}

// KimiRecord is the call's own row, whose scope is "turn", or "session" for a compaction.
func (c Call) KimiRecord(alias, scope string) string {
	return fmt.Sprintf(`{"type":"usage.record","agentId":"main","model":%q,"usage":%s,"usageScope":%q,"time":%d}`+"\n", alias, c.kimiUsage(), scope, c.Time.UnixMilli())
}

// KimiStepEnd follows the record once the tools have run.
func (c Call) KimiStepEnd() string {
	return fmt.Sprintf(`{"type":"context.append_loop_event","agentId":"main","event":{"type":"step.end","uuid":%q,"turnId":"0","step":1,"finishReason":"tool_use","usage":%s,`+
		`"llmFirstTokenLatencyMs":28,"llmStreamDurationMs":1,"messageId":"chatcmpl-%[1]s","provider":"openai","model":%[3]q},"time":%d}`+"\n", c.ID, c.kimiUsage(), c.Model, c.Time.UnixMilli()+900)
}

// QwenRow has members, each after a comma, below those that every row has.
func QwenRow(id, session, directory string, at time.Time, kind, members string) string {
	return fmt.Sprintf(`{"uuid":%q,"parentUuid":%[1]q,"sessionId":%q,"timestamp":%q,"type":%q,"cwd":%q,"version":"0.24.4"%s}`+"\n", id, session, ISO(at), kind, directory, members)
}

// Qwen is the call's event and its assistant row.
func (c Call) Qwen(session, directory string) string {
	return QwenRow(c.ID, session, directory, c.Time, "system", fmt.Sprintf(`,"subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_response","model":%q,"status_code":200,`+
		`"input_token_count":%d,"output_token_count":%d,"cached_content_token_count":%d,"thoughts_token_count":%d,"total_token_count":%d,"prompt_id":"%s########0","auth_type":"openai"}}`,
		c.Model, c.prompt(), c.Output, c.CacheRead, c.Reasoning, c.total(), session)) +
		QwenRow("a"+c.ID, session, directory, c.Time, "assistant", fmt.Sprintf(`,"model":%q,"message":{"role":"model","parts":[{"text":"Done."}]},`+
			`"usageMetadata":{"promptTokenCount":%d,"candidatesTokenCount":%d,"thoughtsTokenCount":%d,"totalTokenCount":%d,"cachedContentTokenCount":%d}`,
			c.Model, c.prompt(), c.Output, c.Reasoning, c.total(), c.CacheRead))
}
