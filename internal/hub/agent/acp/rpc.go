package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/child"
)

type object = map[string]any

// A peer is one end of a JSON-RPC conversation, used from one goroutine.
type peer struct {
	send    func(frame any)
	emit    func(agent.Event)
	handle  func(method string, frame gjson.Result) (understood bool)
	lastID  int64
	waiting map[int64]func(result gjson.Result, err error)
}

func newPeer(send func(any), emit func(agent.Event)) *peer {
	return &peer{
		send: send, emit: emit, waiting: map[int64]func(gjson.Result, error){},
		handle: func(string, gjson.Result) bool { return false },
	}
}

func (p *peer) request(method string, params object, then func(gjson.Result, error)) {
	p.lastID++
	p.waiting[p.lastID] = then
	p.send(object{"jsonrpc": "2.0", "id": p.lastID, "method": method, "params": params})
}

func (p *peer) respond(id gjson.Result, result object) {
	p.send(object{"jsonrpc": "2.0", "id": json.RawMessage(cmp.Or(id.Raw, "null")), "result": result})
}

const (
	codeSignedOut = -32000
	codeNoMethod  = -32601
	codeNoFile    = -32002
	codeRefused   = -32603
)

func (p *peer) refuse(id gjson.Result, code int, message string) {
	p.send(object{"jsonrpc": "2.0", "id": json.RawMessage(cmp.Or(id.Raw, "null")), "error": object{"code": code, "message": message}})
}

// line handles one line of output. Both sides number their requests alike, so
// only the method tells a request from a response.
func (p *peer) line(line string) {
	if !gjson.Valid(line) {
		p.emit(agent.NotUnderstood(line))
		return
	}
	frame := gjson.Parse(line)
	if method := frame.Get("method").Str; method != "" {
		if p.handle(method, frame) {
			return
		}
		if id := frame.Get("id"); id.Exists() {
			p.refuse(id, codeNoMethod, "Method not found")
		}
	} else if id := frame.Get("id").Int(); p.waiting[id] != nil {
		then := p.waiting[id]
		delete(p.waiting, id)
		then(frame.Get("result"), readError(frame.Get("error")))
		return
	}
	p.emit(agent.NotUnderstood(line))
}

func readError(failure gjson.Result) error {
	if !failure.IsObject() {
		return nil
	}
	reason := agent.Clip(cmp.Or(failure.Get("data.details").Str, failure.Get("message").Str, failure.Raw))
	if failure.Get("code").Int() == codeSignedOut {
		reason += "\n" + agent.SignInHint
	}
	return errors.New(reason)
}

// A connection is a peer with a running CLI at the other end.
type connection struct {
	*peer
	cli   *child.Child
	hello gjson.Result // the reply to initialize
}

func helloParams(takesOver bool) object {
	return object{
		"protocolVersion": 1,
		"clientCapabilities": object{
			"elicitation": object{"form": object{}},
			"terminal":    takesOver,
			"fs":          object{"readTextFile": takesOver, "writeTextFile": takesOver},
		},
	}
}

// connect is for a question to the agent, outside any turn.
func (d *Driver) connect(ctx context.Context, dir string) (*connection, error) {
	return dial(ctx, d.Launcher, dir, func(agent.Event) {}, d.Command)
}

func dial(ctx context.Context, launcher *child.Launcher, dir string, emit func(agent.Event), command []string) (*connection, error) {
	cli, err := launcher.Start(dir, command...)
	if err != nil {
		return nil, err
	}
	c := &connection{peer: newPeer(cli.Send, emit), cli: cli}
	c.hello, err = c.call(ctx, "initialize", helloParams(false))
	if err != nil {
		cli.Stop(nil)
		return nil, err
	}
	return c, nil
}

func (c *connection) can(capability string) bool {
	return c.hello.Get("agentCapabilities.sessionCapabilities." + capability).IsObject()
}

// call is a request that waits for its response, and serves the agent meanwhile.
func (c *connection) call(ctx context.Context, method string, params object) (result gjson.Result, err error) {
	answered := false
	c.request(method, params, func(r gjson.Result, e error) { result, err, answered = r, e, true })
	for !answered && err == nil {
		if failure := c.serveOne(ctx); failure != nil {
			return result, failure
		}
	}
	return result, err
}

func (c *connection) serveOne(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case line, open := <-c.cli.Lines:
		if !open {
			return c.cli.Failure()
		}
		c.line(line)
		return nil
	}
}

func sessionParams(id, dir string) object {
	params := object{"cwd": dir, "mcpServers": []any{}}
	if id != "" {
		params["sessionId"] = id
	}
	return params
}
