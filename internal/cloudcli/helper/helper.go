// Package helper is the one Go process beside CloudCLI's server. It finds transcripts and their holders and ends
// processes for the features, which call it through features/shared/helper.js.
package helper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

// A request is one line of input. Its answer has the same ID, and answers come in any order.
type request struct {
	ID     int
	Method string

	Mark       string // a NAME=value entry of a process's environment, or its start
	ClaudeHome string
	Session    string
	Interrupt  bool // a take-over may stop a turn
}

func (r request) transcript() (string, error) {
	if r.Session == "" {
		return "", nil
	}
	return transcript.Locate(filepath.Join(r.ClaudeHome, "projects"), r.Session)
}

type answer struct {
	ID     int    `json:"id"`
	Result any    `json:"result"`
	Error  string `json:"error,omitempty"`
}

// Serve answers requests until the input ends, as it does with the server.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	var (
		writing sync.Mutex
		working sync.WaitGroup
	)
	defer working.Wait()
	s := server{trees: trees{}, claims: &claims{held: map[string]func(){}}}
	for requests := json.NewDecoder(in); ; {
		var r request
		if err := requests.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		work := s.workFor(ctx, r)
		working.Go(func() {
			result, err := work()
			a := answer{ID: r.ID, Result: result}
			if err != nil {
				a.Error = err.Error()
			}
			writing.Lock()
			defer writing.Unlock()
			_ = json.NewEncoder(out).Encode(a) // the server has gone, and the input will end
		})
	}
}

// A server is what the helper keeps for the one that it runs beside.
type server struct {
	trees
	*claims
}

// workFor does at once what must keep the requests' order, and returns the rest.
func (s server) workFor(ctx context.Context, r request) func() (any, error) {
	switch r.Method {
	case "transcript":
		return func() (any, error) { return r.transcript() }
	case "holders":
		return func() (any, error) { return mainHolders(r.ClaudeHome), nil }
	case "claim":
		return func() (any, error) { return s.claim(r), nil }
	case "release":
		s.release(r.Session)
		return func() (any, error) { return nil, nil }
	case "takeOver":
		return func() (any, error) { return r.takeOver() }
	case "terminalCommand":
		return func() (any, error) { return r.terminalCommand() }
	case "watch":
		s.watch(ctx, r.Mark)
		return func() (any, error) { return nil, nil }
	case "forget":
		s.take(r.Mark)
		return func() (any, error) { return nil, nil }
	case "kill":
		tree := s.take(r.Mark)
		return func() (any, error) { tree.End(0); return nil, nil }
	case "killOrphans":
		return func() (any, error) { return killOrphans(r.Mark), nil }
	}
	return func() (any, error) { return nil, fmt.Errorf("there is no method %q: restart CloudCLI", r.Method) }
}
