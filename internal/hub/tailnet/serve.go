package tailnet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Mapping is one port that tailscale serve or tailscale funnel listens on.
type Mapping struct {
	Port int
	// Flag names it on tailscale's command line, as in --https=443.
	Flag string
	// Forwards is true if any of it leads to the local port that was asked about.
	Forwards bool
	// Others is true if any of it leads elsewhere.
	Others bool
	// URL is set if its root leads to the local port, under this machine's present name.
	URL string
	// Funnel is true if it is open to the internet.
	Funnel bool
	// Foreground is true if it lasts only while its command runs.
	Foreground bool
}

// Mappings lists all that is served, and how it bears on a port of 127.0.0.1.
func Mappings(ctx context.Context, localPort int) ([]Mapping, error) {
	config, err := ask(ctx, "serve", "status", "--json")
	if err != nil {
		return nil, fmt.Errorf("tailscale does not say what it serves: %w", err)
	}
	if len(config.Map()) == 0 {
		return nil, nil
	}
	return readMappings(config, Name(ctx), localPort), nil
}

// URL is where the tailnet alone reaches the local port, or "".
func URL(mappings []Mapping) string {
	for _, m := range mappings {
		if m.URL != "" && !m.Funnel {
			return m.URL
		}
	}
	return ""
}

func readMappings(config gjson.Result, name string, localPort int) (mappings []Mapping) {
	for port := range config.Get("TCP").ForEach {
		mappings = append(mappings, readMapping(config, int(port.Int()), name, localPort))
	}
	for _, session := range config.Get("Foreground").ForEach {
		for _, m := range readMappings(session, name, localPort) {
			m.Foreground = true
			mappings = append(mappings, m)
		}
	}
	return mappings
}

func readMapping(config gjson.Result, port int, name string, localPort int) Mapping {
	listener, suffix := config.Get(fmt.Sprint("TCP.", port)), fmt.Sprint(":", port)
	protocol := protocolOf(listener)
	m := Mapping{Port: port, Flag: fmt.Sprintf("--%s=%d", protocol, port)}
	if target := listener.Get("TCPForward").Str; target != "" {
		m.Forwards = isLocal(target, localPort)
		m.Others = !m.Forwards
	}
	for hostPort, allowed := range config.Get("AllowFunnel").ForEach {
		m.Funnel = m.Funnel || strings.HasSuffix(hostPort.Str, suffix) && allowed.Bool()
	}
	for hostPort, site := range config.Get("Web").ForEach {
		if !strings.HasSuffix(hostPort.Str, suffix) {
			continue
		}
		for path, handler := range site.Get("Handlers").ForEach {
			if !isLocal(handler.Get("Proxy").Str, localPort) {
				m.Others = true
				continue
			}
			m.Forwards = true
			if path.Str == "/" && strings.EqualFold(hostPort.Str, name+suffix) { // a renamed machine's old entries stay
				m.URL = protocol + "://" + strings.TrimSuffix(name+suffix, defaultPorts[protocol])
			}
		}
	}
	return m
}

var defaultPorts = map[string]string{"https": ":443", "http": ":80"}

func protocolOf(listener gjson.Result) string {
	switch {
	case listener.Get("HTTPS").Bool():
		return "https"
	case listener.Get("HTTP").Bool():
		return "http"
	case listener.Get("TerminateTLS").Str != "":
		return "tls-terminated-tcp"
	}
	return "tcp"
}

func isLocal(target string, port int) bool {
	target = strings.TrimSuffix(strings.TrimPrefix(target, "http://"), "/")
	return slices.Contains([]string{fmt.Sprint("127.0.0.1:", port), fmt.Sprint("localhost:", port)}, target)
}
