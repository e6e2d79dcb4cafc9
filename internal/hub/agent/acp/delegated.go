package acp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/internal/hub/agent"
)

// delegated serves what the hub offers to do in plan mode, which it offers in
// order to refuse. Reads come with it: kimi appends by itself unless it has both.
func (p *process) delegated(method string, id, params gjson.Result) {
	var err error
	result := object{}
	switch path := params.Get("path").Str; {
	case method == "fs/read_text_file":
		result["content"], err = agent.ReadPlainFile(path)
	case method == "fs/write_text_file" && p.isPlan(path):
		err = os.WriteFile(path, []byte(params.Get("content").Str), 0o600)
	default:
		p.refuse(id, codeRefused, agent.PlanRefusal)
		return
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.refuse(id, codeNoFile, err.Error())
	case err != nil:
		p.refuse(id, codeRefused, err.Error())
	default:
		p.respond(id, result)
	}
}

func (p *process) isPlan(path string) bool {
	return strings.HasSuffix(filepath.Dir(path), "/"+p.session+"/"+p.config.PlanFolder)
}
