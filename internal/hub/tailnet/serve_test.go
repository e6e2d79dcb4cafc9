package tailnet

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

func TestMappings(t *testing.T) {
	config := gjson.Parse(`{
		"TCP":{"443":{"HTTPS":true},"7000":{"HTTPS":true},"7001":{"HTTPS":true},"7002":{"HTTPS":true},"80":{"HTTP":true},
			"10000":{"TCPForward":"127.0.0.1:4319","TerminateTLS":"box.tail1.ts.net"}},
		"Web":{
			"box.tail1.ts.net:443":{"Handlers":{"/":{"Proxy":"http://127.0.0.1:4319"}}},
			"box.tail1.ts.net:7000":{"Handlers":{"/":{"Proxy":"http://192.0.2.1:4319"},"/a":{"Proxy":"http://127.0.0.1:14319"}}},
			"box.tail1.ts.net:7001":{"Handlers":{"/hub":{"Proxy":"http://127.0.0.1:4319"}}},
			"renamed.tail1.ts.net:7002":{"Handlers":{"/":{"Proxy":"http://127.0.0.1:4319"}}},
			"box.tail1.ts.net:80":{"Handlers":{"/":{"Proxy":"http://localhost:4319/"}}}},
		"AllowFunnel":{"box.tail1.ts.net:443":true,"box.tail1.ts.net:10000":true},
		"Foreground":{"4a491f1b":{"TCP":{"8443":{"HTTPS":true}},"AllowFunnel":{"box.tail1.ts.net:8443":true},
			"Web":{"box.tail1.ts.net:8443":{"Handlers":{"/":{"Proxy":"http://127.0.0.1:4319"}}}}}}}`)
	want := []Mapping{
		{Port: 443, Flag: "--https=443", Forwards: true, URL: "https://box.tail1.ts.net", Funnel: true},
		{Port: 7000, Flag: "--https=7000", Others: true},
		{Port: 7001, Flag: "--https=7001", Forwards: true},
		{Port: 7002, Flag: "--https=7002", Forwards: true},
		{Port: 80, Flag: "--http=80", Forwards: true, URL: "http://box.tail1.ts.net"},
		{Port: 10000, Flag: "--tls-terminated-tcp=10000", Forwards: true, Funnel: true},
		{Port: 8443, Flag: "--https=8443", Forwards: true, URL: "https://box.tail1.ts.net:8443", Funnel: true, Foreground: true},
	}
	got := readMappings(config, "box.tail1.ts.net", 4319)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if url := URL(got); url != "http://box.tail1.ts.net" {
		t.Errorf("links go to %s", url)
	}
}
