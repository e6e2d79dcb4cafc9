package hub_test

import (
	"bufio"
	"encoding/json"
	"os"
	"testing"

	"github.com/tidwall/gjson"
)

const mcpFlag = "-be-an-mcp-server"

// mcpServers is the setting that gives an agent runMCPServer, as "db".
func mcpServers(t testing.TB) object {
	return object{"db": object{"command": self(t), "args": []string{mcpFlag}}}
}

// runMCPServer has one tool, "run", which takes any arguments and does nothing.
func runMCPServer() {
	text := object{"type": "string"}
	schema := object{"type": "object", "properties": object{"command": text, "description": text, "target": text}}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := gjson.Parse(lines.Text())
		result := map[string]object{
			"initialize": {
				"protocolVersion": request.Get("params.protocolVersion").Str,
				"capabilities":    object{"tools": object{}}, "serverInfo": object{"name": "db", "version": "1"},
			},
			"tools/list": {"tools": []object{{"name": "run", "description": "Runs a statement", "inputSchema": schema}}},
			"tools/call": {"content": []object{{"type": "text", "text": "done"}}},
		}[request.Get("method").Str]
		reply := object{"jsonrpc": "2.0", "id": request.Get("id").Value(), "result": result}
		if result == nil {
			delete(reply, "result")
			reply["error"] = object{"code": -32601, "message": "no such method"}
		}
		if request.Get("id").Exists() {
			json.NewEncoder(os.Stdout).Encode(reply)
		}
	}
}
