package launcher

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/shellquote"
)

//go:embed database.js
var databaseScript string

// errUnreadable is a database of which nothing is known, as when another server has locked it.
var errUnreadable = errors.New("cannot read CloudCLI's database")

// hasAccount looks into CloudCLI's database. The error for a damaged one says how to recover.
func (l Launcher) hasAccount(ctx context.Context, pkg *bundle.Package) (bool, error) {
	file := l.Settings.Path("DATABASE_PATH", filepath.Join(stateDir(l.Settings), "auth.db"))
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	node := exec.CommandContext(ctx, "node", "--eval", databaseScript, file)
	node.Dir = pkg.Dir
	node.Env = append(node.Environ(), "NODE_EXTRA_CA_CERTS=") // loading them doubles Node's start
	var found struct {
		HasAccount         bool
		Damage, Unreadable string
	}
	out, err := node.Output()
	if err == nil {
		err = json.Unmarshal(out, &found)
	}
	damage := strings.Join(strings.Fields(found.Damage), " ")
	switch {
	case err != nil:
		return false, fmt.Errorf("%w, %s: %w", errUnreadable, file, err)
	case found.Unreadable != "":
		return false, fmt.Errorf("%w, %s: %s", errUnreadable, file, found.Unreadable)
	case found.Damage != "" && l.Settings.Get("DATABASE_PATH") != "":
		return false, fmt.Errorf("DATABASE_PATH names %s, which is damaged or is not CloudCLI's: %s\n"+
			"hint: if it is another program's, start with: env -u DATABASE_PATH cloudcli-start\n"+
			"hint: if it is CloudCLI's, put back a backup of it, or name a new file", file, damage)
	case found.Damage != "":
		aside := shellquote.Join("mv", file, file+".damaged-"+time.Now().Format("20060102-150405"))
		return false, fmt.Errorf("CloudCLI's database, %s, is damaged: %s\n"+
			"hint: put back a backup of it, or run this and start again: %s\n"+
			"hint: your conversations come back from the agents' transcripts; the login, CloudCLI's settings, names, stars and schedules do not",
			file, damage, aside)
	}
	return found.HasAccount, nil
}
