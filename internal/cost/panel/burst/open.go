package burst

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// openerPatience is how long a failure is waited for: xdg-open can run for as long as the browser does.
const openerPatience = 2 * time.Second

// Open falls back on Burst's support console when the dashboard does not answer.
func (d *dashboard) Open(ctx context.Context) error {
	page, err := dashboardServer.address(d.dir)
	if err == nil {
		_, err = d.get(ctx, page+"/api/mod")
	}
	if err != nil {
		console, consoleErr := consoleServer.address(d.dir)
		if consoleErr != nil {
			return err
		}
		page = console
	}
	if err := browse(page); err != nil {
		return fmt.Errorf("no browser opened (%w): go to %s", err, page)
	}
	return nil
}

func browse(address string) error {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	cmd := exec.Command(opener, address)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // the browser outlives the panel, and keeps off its terminal
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(openerPatience):
		return nil
	}
}
