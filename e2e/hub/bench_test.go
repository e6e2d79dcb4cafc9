package hub_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
)

// launch times a server from exec to its first page, and weighs it once it has settled.
func launch(b *testing.B, home *harness.Home, url string, command *exec.Cmd) (milliseconds, megabytes float64) {
	const settle = 3 * time.Second
	began := time.Now()
	process := harness.Start(b, command)
	defer process.Stop()
	for {
		if response, err := http.Get(url); err == nil {
			response.Body.Close()
			break
		}
		if time.Sleep(time.Millisecond); process.Exited() || time.Since(began) > harness.Patience {
			b.Fatal(process.Output())
		}
	}
	milliseconds = float64(time.Since(began).Microseconds()) / 1000
	time.Sleep(settle)
	resident, err := strconv.ParseFloat(strings.TrimSpace(home.MustRun(b, "ps", "-o", "rss=", "-p", fmt.Sprint(process.Cmd.Process.Pid))), 64)
	must(b, err)
	return milliseconds, resident / 1024
}

func bytesLoaded(page *harness.Page) float64 {
	return page.Eval(`performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)`).Num
}

func BenchmarkHubBesideCloudCLI(b *testing.B) {
	h := newHub(b).start(b)
	hubLoad := bytesLoaded(h.open(b, "").Page)
	h.process.Stop()

	home, _ := harness.NewCloudCLIHome(b)
	stock := home.StartStock(b)
	page := stock.Open(b, harness.Phone, "/")
	page.WaitFor("button")
	stockLoad := bytesLoaded(page)
	page.Goto("about:blank")
	stock.Stop()

	var hubStart, hubMemory, stockStart, stockMemory []float64
	for range 5 {
		start, memory := launch(b, h.Home, h.url, h.Command("cloudcli-hub"))
		hubStart, hubMemory = append(hubStart, start), append(hubMemory, memory)
		again := home.Command(stock.Cmd.Path, stock.Cmd.Args[1:]...)
		again.Env = stock.Cmd.Env
		start, memory = launch(b, home, stock.URL, again)
		stockStart, stockMemory = append(stockStart, start), append(stockMemory, memory)
	}
	for unit, value := range map[string]float64{
		"ns/op": 0, "hub-start-ms": harness.Median(hubStart), "cloudcli-start-ms": harness.Median(stockStart), "x-faster-start": harness.Median(stockStart) / harness.Median(hubStart),
		"hub-MiB": harness.Median(hubMemory), "cloudcli-MiB": harness.Median(stockMemory), "x-less-memory": harness.Median(stockMemory) / harness.Median(hubMemory),
		"hub-load-KB": hubLoad / 1000, "cloudcli-load-KB": stockLoad / 1000,
	} {
		b.ReportMetric(value, unit)
	}
}

// From the tap on a session to its last event on the screen.
func BenchmarkOpenALongSession(b *testing.B) {
	h := newHub(b)
	h.addTicker(b)
	h.start(b)
	ids, times := map[int]string{}, map[int][]float64{}
	for _, events := range []int{200, 20_000} {
		ids[events] = h.create(b, "ticker", "ask")
		h.send(b, ids[events], fmt.Sprint(events, " 0s tool_call"))
		h.waitState(b, ids[events], "idle")
	}
	p := h.open(b, "")
	for range 21 {
		for events, id := range ids {
			times[events] = append(times[events], p.Eval(`new Promise((done) => {
				const began = performance.now(), old = document.querySelector(".end");
				const observer = new MutationObserver(() => {
					const end = document.querySelector(".end");
					if (!end || end === old || !end.offsetHeight) return;
					observer.disconnect();
					done(performance.now() - began);
				});
				observer.observe(document.body, { childList: true, subtree: true });
				location.hash = "#/s/`+id+`";
			})`).Num)
			p.Click(".back")
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(harness.Median(times[200]), "200-events-ms")
	b.ReportMetric(harness.Median(times[20_000]), "20000-events-ms")
	b.ReportMetric(harness.Median(times[20_000])/harness.Median(times[200]), "x-as-long")
}

var tick = regexp.MustCompile(`tick (\d+) at (\d+)`)

// delays streams turns at once, each to its own client, and gives the milliseconds from agent to client of every piece.
func (h *hub) delays(b *testing.B, turns int) []float64 {
	const pieces = 200
	var mu sync.Mutex
	var clients sync.WaitGroup
	var delays []float64
	for range turns {
		id := h.create(b, "ticker", "ask")
		stream := h.request(b, "GET", "stream?session="+id, nil).Body
		clients.Go(func() {
			defer stream.Close()
			var line json.RawMessage
			for decoder, seen := json.NewDecoder(stream), map[string]bool{}; len(seen) < pieces && decoder.Decode(&line) == nil; {
				for _, match := range tick.FindAllStringSubmatch(gjson.GetBytes(line, "transcript").Raw, -1) {
					if sent, _ := strconv.ParseInt(match[2], 10, 64); !seen[match[1]] {
						seen[match[1]] = true
						mu.Lock()
						delays = append(delays, float64(time.Now().UnixMicro()-sent)/1000)
						mu.Unlock()
					}
				}
			}
		})
		h.send(b, id, fmt.Sprint(pieces, " 20ms"))
	}
	if clients.Wait(); len(delays) != turns*pieces {
		b.Fatalf("%d of %d pieces arrived", len(delays), turns*pieces)
	}
	slices.Sort(delays)
	return delays
}

func BenchmarkTwentyTurnsWithAStalledClient(b *testing.B) {
	h := newHub(b)
	h.addTicker(b)
	alone := h.start(b).delays(b, 1)

	flood := h.create(b, "ticker", "ask")
	stalled := h.request(b, "GET", "stream?session="+flood, nil).Body // never read, and sent more than its socket holds
	defer stalled.Close()
	h.send(b, flood, "60000 0s tool_call")
	h.waitState(b, flood, "idle")
	crowded := h.delays(b, 20)

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(harness.Median(alone), "one-turn-median-ms")
	b.ReportMetric(harness.Median(crowded), "twenty-median-ms")
	b.ReportMetric(crowded[len(crowded)*99/100], "twenty-p99-ms")
}
