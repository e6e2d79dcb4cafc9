package agents

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/internal/jsonwalk"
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
		return openCodeReader{readerOf("opencode", func() dialect[openCodeMessage] { return files })()}
	},
}

func openCodeRoots(env transcript.Environment) []transcript.Root {
	data := filepath.Join(home(env, ".local/share", "XDG_DATA_HOME").Path, "opencode")
	if database := env.Get("OPENCODE_DB"); filepath.IsAbs(database) && filepath.Dir(database) != data {
		return []transcript.Root{{Path: filepath.Dir(database), Variable: "OPENCODE_DB"}}
	}
	return []transcript.Root{{Path: data}}
}

type openCodeReader struct{ files transcript.Reader }

func (r openCodeReader) Scan(ctx context.Context, file transcript.File, content io.ReaderAt, from transcript.Position) ([]transcript.Session, transcript.Position, error) {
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

type openCodeMessage struct {
	openCodeStep
	Time struct {
		Created   time.Time `key:"created"`
		Completed time.Time `key:"completed"`
	} `key:"time"`
	Model    string `key:"modelID"`
	Provider string `key:"providerID"`
	// Chosen has the two above in the rows of OpenCode's next engine.
	Chosen struct {
		Model    string `key:"id"`
		Provider string `key:"providerID"`
	} `key:"model"`
	Finish  string `key:"finish"`
	Summary bool   `key:"summary"`
	Path    struct {
		Directory string `key:"cwd"`
	} `key:"path"`
}

type openCodeStep struct {
	Type   string  `key:"type"`
	USD    float64 `key:"cost"`
	Tokens struct {
		Total     int64 `key:"total"`
		Input     int64 `key:"input"`
		Output    int64 `key:"output"`
		Reasoning int64 `key:"reasoning"`
		Cache     struct {
			Read    int64 `key:"read"`
			Written int64 `key:"write"`
		} `key:"cache"`
	} `key:"tokens"`
}

var openCodeSteps = sync.OnceValue(func() jsonwalk.Decoder[openCodeStep] { return jsonwalk.NewDecoder[openCodeStep](transcript.MaxCount) })

// addTo adds the calls of an assistant's message.
//
// A fork copies messages under new ids, so a call is known by its time and its figures. Before messages had
// a "finish", one could span several calls and kept only the last one's tokens: its parts have them all.
func (m *openCodeMessage) addTo(f *findings, session openCodeSession, parts func() []string) {
	at, model, provider := m.Time.Created, cmp.Or(m.Model, m.Chosen.Model), cmp.Or(m.Provider, m.Chosen.Provider)
	if provider == "claude-agent" {
		return // it runs Claude Code, whose transcript has the calls
	}
	add := func(step *openCodeStep) {
		call := transcript.Call{Time: at, Model: model, Tokens: step.tokens(provider), RecordedUSD: step.USD, Copied: at.UnixMilli() < session.created}
		if call.ID = f.id(model, call.Tokens, at.UnixMilli()); m.Summary {
			call.Source = transcript.Compacting
		}
		f.add(session.owner, call)
	}
	if !m.Time.Completed.IsZero() && m.Finish == "" {
		for _, part := range parts() {
			var step openCodeStep
			if valid, sound := openCodeSteps().Decode([]byte(part), &step); valid && sound && step.Type == "step-finish" {
				add(&step)
				m.USD = 0 // it is the steps' sum
			}
		}
	}
	add(&m.openCodeStep)
}

func (s *openCodeStep) tokens(provider string) transcript.Tokens {
	t := &s.Tokens
	tokens := transcript.Tokens{Input: t.Input, Output: t.Output, CacheRead: t.Cache.Read, CacheWrite5m: t.Cache.Written}
	// Older versions left reasoning within the output, unless the provider did not. The oldest have no total to tell by.
	within := !strings.HasPrefix(provider, "google") && t.Reasoning <= t.Output
	if t.Total > 0 {
		within = t.Total == tokens.Total()
	}
	if !within {
		tokens.Output += t.Reasoning
	}
	return tokens
}

// An openCodeFile is storage/message/SESSION/MESSAGE.json.
type openCodeFile struct {
	sessions map[string]openCodeSession // by folder, as each has many files
}

func (openCodeFile) wants(text []byte) bool { return jsonwalk.Find(text, "role") == "assistant" }

func (o openCodeFile) take(log *jsonLog, message *openCodeMessage) {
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
	session.Directory = cmp.Or(session.Directory, message.Path.Directory)
	message.addTo(log.findings, session, func() (parts []string) {
		for _, path := range filesIn(storage+"/part/"+strings.TrimSuffix(name, ".json"), "*.json") {
			parts = append(parts, beside(path))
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
