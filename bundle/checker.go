package bundle

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"strings"
)

// A BrokenModule is a native dependency of CloudCLI that does not work under this Node.
type BrokenModule struct{ Name, Reason string }

var nativeModules = []string{"better-sqlite3", "bcrypt", "node-pty"}

// BrokenModules opens each native module under node ("" for the one on PATH), as Apply does.
func (p *Package) BrokenModules(ctx context.Context, node string) ([]BrokenModule, error) {
	c, err := p.startChecker(ctx, node)
	if err != nil {
		return nil, err
	}
	verdict, err := c.check(nil, nativeModules)
	return verdict.broken, err
}

// A checker is a Node process, good for one check.
type checker struct {
	cmd            *exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr bytes.Buffer
}

type verdict struct {
	syntax string // the first syntax error
	broken []BrokenModule
}

func (p *Package) startChecker(ctx context.Context, node string) (*checker, error) {
	script, err := fs.ReadFile(runtime, "runtime/check.js")
	if err != nil {
		return nil, err
	}
	c := &checker{cmd: exec.CommandContext(ctx, cmp.Or(node, "node"),
		"--experimental-vm-modules", "--no-warnings", "--input-type=module", "--eval", string(script))}
	c.cmd.Dir, c.cmd.Stdout, c.cmd.Stderr = p.Dir, &c.stdout, &c.stderr
	if c.stdin, err = c.cmd.StdinPipe(); err == nil {
		err = c.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("run Node to check the patches: %w", err)
	}
	return c, nil
}

func (c *checker) stop() {
	if c.cmd.ProcessState == nil {
		_ = c.cmd.Process.Kill()
		_ = c.cmd.Wait()
	}
}

// check parses the scripts among outputs, then opens the native modules.
func (c *checker) check(outputs []output, natives []string) (verdict, error) {
	// A failed write means that Node has died, which Wait reports better.
	_ = sendJob(c.stdin, outputs, natives)
	c.stdin.Close()
	died := c.cmd.Wait()

	// Node answers a line per step, so a module that crashes it is the first with no line.
	answers := strings.Split(c.stdout.String(), "\n")
	if answers = answers[:len(answers)-1]; len(answers) == 0 {
		return verdict{}, fmt.Errorf("the check of the patches failed in Node (%v): %s", died, strings.TrimSpace(c.stderr.String()))
	}
	v := verdict{syntax: answers[0]}
	for i, name := range natives {
		if i+1 == len(answers) {
			v.broken = append(v.broken, BrokenModule{name, fmt.Sprintf("it crashes Node (%v)", died)})
			break
		}
		if reason := answers[i+1]; reason != "" {
			v.broken = append(v.broken, BrokenModule{name, reason})
		}
	}
	return v, nil
}

// sendJob writes a line of JSON and then the scripts, raw, since quoting megabytes takes time on both sides.
func sendJob(w io.Writer, outputs []output, natives []string) error {
	type script struct {
		File string `json:"file"`
		Size int    `json:"size"`
	}
	job := struct {
		Scripts []script `json:"scripts,omitempty"`
		Natives []string `json:"natives,omitempty"`
	}{Natives: natives}
	var sources []io.Reader
	for _, out := range outputs {
		if path.Ext(out.file) == ".js" {
			job.Scripts = append(job.Scripts, script{out.file, len(out.data)})
			sources = append(sources, bytes.NewReader(out.data))
		}
	}
	if err := json.NewEncoder(w).Encode(job); err != nil {
		return err
	}
	_, err := io.Copy(w, io.MultiReader(sources...))
	return err
}
