package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"syscall"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

type address struct {
	host     string
	port     int
	loopback bool
}

func (a address) String() string { return net.JoinHostPort(a.host, strconv.Itoa(a.port)) }

// wantedAddress is where the settings want the server.
func wantedAddress(s *settings.Settings) (address, error) {
	port, err := settings.ParsePort("PORT", cmp.Or(s.Get("PORT"), s.Get("SERVER_PORT"), "3001"))
	return address{host: cmp.Or(strings.Trim(s.Get("HOST"), " []"), "127.0.0.1"), port: port}, err
}

// freeAddress is wantedAddress, once it is sure that a server can listen there.
func freeAddress(s *settings.Settings) (address, error) {
	at, err := wantedAddress(s)
	if err != nil {
		return at, err
	}
	port := at.port
	listener, err := net.Listen("tcp", at.String())
	if errors.Is(err, syscall.EADDRINUSE) {
		another := fmt.Sprintf("PORT=%d cloudcli-start", port%65535+1)
		if running, ok := runningServer(s); ok && running.port == port {
			return at, fmt.Errorf("CloudCLI is already serving http://%s\nhint: stop it with: kill %d\nhint: or start a second one: %s", at, running.pid, another)
		}
		return at, fmt.Errorf("port %d is in use\nhint: choose another: %s", port, another)
	}
	if err != nil {
		return at, fmt.Errorf("%w\nhint: check HOST and PORT, or run: HOST=127.0.0.1 PORT=3001 cloudcli-start", err)
	}
	at.loopback = listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	return at, listener.Close()
}
