// Package agents reads the logs of coding agents other than Claude Code.
//
// Start with [All]. Each agent is one file here, which says where its logs are and how their rows
// become calls. To add one whose logs are lines of JSON, follow gemini.go, and list it in All.
package agents

import (
	"path/filepath"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// All is every agent, Claude Code first.
var All = []*transcript.Agent{transcript.Claude, Codex, Gemini, OpenCode, Kimi, Qwen}

// Named is the agent with that name, or nil.
func Named(name string) *transcript.Agent {
	for _, agent := range All {
		if agent.Name == name {
			return agent
		}
	}
	return nil
}

// home is the folder that the first of the variables to be set names, or else the usual one in the user's home.
func home(env transcript.Environment, usual string, variables ...string) transcript.Root {
	for _, variable := range variables {
		if value := strings.TrimSpace(env.Get(variable)); value != "" {
			return transcript.Root{Path: env.Expand(value), Variable: variable}
		}
	}
	return transcript.Root{Path: filepath.Join(env.Home(), usual)}
}

// logs is an agent's Holds for the files that match patterns, in which a name may begin with "*" for any text.
func logs(patterns ...string) func(dir, name string, isDir bool) bool {
	return func(dir, name string, isDir bool) bool {
		for _, pattern := range patterns {
			if rest, ok := below(pattern, dir[1:]); ok {
				if first, _, deeper := strings.Cut(rest, "/"); deeper == isDir && matches(first, name) {
					return true
				}
			}
		}
		return false
	}
}

// below is what remains of a pattern inside dir, which is empty or ends in a slash.
func below(pattern, dir string) (rest string, ok bool) {
	for dir != "" {
		var wanted, name string
		name, dir, _ = strings.Cut(dir, "/")
		if wanted, pattern, ok = strings.Cut(pattern, "/"); !ok || !matches(wanted, name) {
			return "", false
		}
	}
	return pattern, true
}

func matches(pattern, name string) bool {
	ending, open := strings.CutPrefix(pattern, "*")
	return name == pattern || open && strings.HasSuffix(name, ending)
}

// cutLast is [strings.Cut] at the last separator, as the folders above an agent's own can have any name.
func cutLast(text, separator string) (before, after string) {
	i := strings.LastIndex(text, separator)
	if i < 0 {
		return "", text
	}
	return text[:i], text[i+len(separator):]
}
