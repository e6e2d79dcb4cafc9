package agents

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// OpenCode keeps its messages in SQLite. Older versions have a file for each.
var OpenCode = &transcript.Agent{
	Name:       "opencode",
	Title:      "OpenCode",
	Unrecorded: "session titles",
	Roots:      openCodeRoots,
	Holds:      logs("*.db", "storage/message/*/*.json"),
	Companion:  "-wal",
	NewReader: func() transcript.Reader {
		files := openCodeFile{map[string]openCodeSession{}}
		return &openCodeReader{jsonReader{agent: "opencode", newDialect: func() dialect { return files }}}
	},
}

func openCodeRoots(env transcript.Environment) []transcript.Root {
	data := filepath.Join(home(env, ".local/share", "XDG_DATA_HOME").Path, "opencode")
	if database := env.Get("OPENCODE_DB"); filepath.IsAbs(database) && filepath.Dir(database) != data {
		return []transcript.Root{{Path: filepath.Dir(database), Variable: "OPENCODE_DB"}}
	}
	return []transcript.Root{{Path: data}}
}

type openCodeReader struct{ files jsonReader }

func (r *openCodeReader) Scan(ctx context.Context, file transcript.File, content io.ReaderAt, from transcript.Position) ([]transcript.Session, transcript.Position, error) {
	if strings.HasSuffix(file.Path, ".db") {
		return scanOpenCodeDatabase(ctx, file.Path, from)
	}
	return r.files.Scan(ctx, file, content, from)
}

// An openCodeSession is the session that a message counts for, which for a subagent's is the topmost.
type openCodeSession struct {
	owner
	created int64 // of the message's own session
}

func findOpenCodeSession(id string, describe func(id string) (parent, directory string, created int64)) (session openCodeSession) {
	const maxNesting = 64 // ends a chain of parents that loops
	for depth := 0; id != "" && depth < maxNesting; depth++ {
		parent, directory, created := describe(id)
		session = openCodeSession{owner{id, cmp.Or(directory, session.Directory), depth > 0}, cmp.Or(session.created, created)}
		id = parent
	}
	return session
}

// takeOpenCode adds the calls of an assistant's message, and is false while the message may still gain some.
//
// A fork copies messages under new ids, so a call is known by its time and its figures. Before messages had
// a "finish", one could span several calls and kept only the last one's tokens: its steps have them all.
func takeOpenCode(f *findings, session openCodeSession, message gjson.Result, parts func() []gjson.Result) (finished bool) {
	values := fields(message, "time", "tokens", "cost", "modelID", "providerID", "finish", "summary")
	times := fields(values[0], "created", "completed")
	at, finished := timeOf(times[0]), times[1].Exists()
	model, provider := values[3].Str, values[4].Str
	if model == "" {
		model, provider = message.Get("model.id").Str, message.Get("model.providerID").Str
	}
	if provider == "claude-agent" {
		return true // it runs Claude Code, whose transcript has the calls
	}
	add := func(tokens, cost gjson.Result) {
		call := transcript.Call{Time: at, Model: model, Tokens: openCodeTokens(f, tokens, provider),
			RecordedUSD: min(max(cost.Num, 0), transcript.MaxCount), Copied: at.UnixMilli() < session.created}
		if call.ID = f.id(model, call.Tokens, at.UnixMilli()); values[6].Type == gjson.True {
			call.Source = transcript.Compacting
		}
		f.add(session.owner, call)
	}
	if finished && !values[5].Exists() {
		for _, part := range parts() {
			if step := fields(part, "type", "tokens", "cost"); step[0].Str == "step-finish" {
				add(step[1], step[2])
				values[2] = gjson.Result{} // it is the steps' sum
			}
		}
	}
	add(values[1], values[2])
	return finished
}

func openCodeTokens(f *findings, counters gjson.Result, provider string) transcript.Tokens {
	values := fields(counters, "total", "input", "output", "reasoning", "cache")
	cache, reasoning := f.counts(values[4], "read", "write"), f.count(values[3])
	tokens := transcript.Tokens{Input: f.count(values[1]), Output: f.count(values[2]), CacheRead: cache[0], CacheWrite5m: cache[1]}
	// Older versions left reasoning within the output, unless the provider did not. The oldest have no total to tell by.
	within := !strings.HasPrefix(provider, "google") && reasoning <= tokens.Output
	if total := f.count(values[0]); total > 0 {
		within = total == tokens.Total()
	}
	if !within {
		tokens.Output += reasoning
	}
	return tokens
}

// An openCodeFile is storage/message/SESSION/MESSAGE.json.
type openCodeFile struct {
	sessions map[string]openCodeSession // by folder, as each has many files
}

func (openCodeFile) wants(row string) bool { return gjson.Get(row, "role").Str == "assistant" }

func (o openCodeFile) take(log *jsonLog, message gjson.Result) {
	storage, rest := cutLast(log.path, "/message/")
	id, name, _ := strings.Cut(rest, "/")
	session, known := o.sessions[filepath.Dir(log.path)]
	if !known {
		session = findOpenCodeSession(id, func(id string) (parent, directory string, created int64) {
			info := gjson.Parse(beside(cmp.Or(filesIn(storage+"/session", "*/"+id+".json")...)))
			return info.Get("parentID").Str, info.Get("directory").Str, info.Get("time.created").Int()
		})
		o.sessions[filepath.Dir(log.path)] = session
	}
	session.Directory = cmp.Or(session.Directory, message.Get("path.cwd").Str)
	takeOpenCode(&log.findings, session, message, func() (parts []gjson.Result) {
		for _, path := range filesIn(storage+"/part/"+strings.TrimSuffix(name, ".json"), "*.json") {
			parts = append(parts, gjson.Parse(beside(path)))
		}
		return parts
	})
}

// filesIn is [filepath.Glob] below a folder whose own name is not a pattern.
func filesIn(dir, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(dir), pattern)
	for i := range paths {
		paths[i] = dir + "/" + paths[i]
	}
	return paths
}
