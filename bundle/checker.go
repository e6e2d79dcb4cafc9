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
	verdict, err := p.check(ctx, node, nativeModules, nil)
	return verdict.broken, err
}

type verdict struct {
	broken  []BrokenModule
	crashed bool   // one of them ended Node, so nothing was parsed
	syntax  string // the first syntax error
}

// check opens the native modules, and parses the scripts among outputs.
func (p *Package) check(ctx context.Context, node string, natives []string, outputs []output) (verdict, error) {
	c, err := p.startChecker(ctx, node, natives)
	if err != nil {
		return verdict{}, err
	}
	c.send(outputs)
	return c.wait()
}

// A checker is a Node process, good for one check. It opens the native modules while it waits for the scripts.
type checker struct {
	cmd            *exec.Cmd
	natives        []string
	stdin          io.WriteCloser
	stdout, stderr bytes.Buffer
}

func (p *Package) startChecker(ctx context.Context, node string, natives []string) (*checker, error) {
	script, err := fs.ReadFile(runtime, "runtime/check.js")
	if err != nil {
		return nil, err
	}
	args := append([]string{"--experimental-vm-modules", "--no-warnings", "--eval", string(script)}, natives...)
	c := &checker{cmd: exec.CommandContext(ctx, cmp.Or(node, "node"), args...), natives: natives}
	c.cmd.Dir, c.cmd.Stdout, c.cmd.Stderr = p.Dir, &c.stdout, &c.stderr
	c.cmd.Env = append(c.cmd.Environ(), "NODE_EXTRA_CA_CERTS=") // loading them doubles Node's start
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

// send writes a line of JSON and then the scripts, raw, since quoting megabytes takes time on both sides.
func (c *checker) send(outputs []output) {
	defer c.stdin.Close()
	type script struct {
		File string `json:"file"`
		Size int    `json:"size"`
	}
	scripts := []script{}
	var sources []io.Reader
	for _, out := range outputs {
		if path.Ext(out.file) == ".js" {
			source := out.data
			if out.outline != nil {
				source = out.outline
			}
			scripts = append(scripts, script{out.file, len(source)})
			sources = append(sources, bytes.NewReader(source))
		}
	}
	// A failed write means that Node has died, which wait reports better.
	_ = json.NewEncoder(c.stdin).Encode(scripts)
	_, _ = io.Copy(c.stdin, io.MultiReader(sources...))
}

func (c *checker) wait() (v verdict, err error) {
	died := c.cmd.Wait()

	// Node answers a line per step, so a module that crashes it is the first with no line.
	lines, began := strings.CutPrefix(c.stdout.String(), "began\n")
	answers := strings.Split(lines, "\n")
	answers = answers[:len(answers)-1]
	for i, name := range c.natives {
		if i == len(answers) && began {
			v.broken, v.crashed = append(v.broken, BrokenModule{name, fmt.Sprintf("it crashes Node (%v)", died)}), true
			return v, nil
		}
		if i < len(answers) && answers[i] != "" {
			v.broken = append(v.broken, BrokenModule{name, answers[i]})
		}
	}
	if !began || len(answers) <= len(c.natives) {
		return verdict{}, fmt.Errorf("the check of the patches failed in Node (%v): %s", died, strings.TrimSpace(c.stderr.String()))
	}
	v.syntax = answers[len(c.natives)]
	return v, nil
}
