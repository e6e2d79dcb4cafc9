package chat

import (
	"testing"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/harness"
)

// BenchmarkTurn times a short turn, from Send to complete, beside stock CloudCLI.
func BenchmarkTurn(b *testing.B) {
	stockHome, _ := harness.NewCloudCLIHome(b)
	stock, kit := stockHome.StartStock(b), launch(b, nil).Server
	turn := func(server *harness.Server) time.Duration {
		chat := server.Chat(b)
		sent := time.Now()
		chat.Send("hello")
		took := chat.WaitKind("complete").Get("timestamp").Time().Sub(sent)
		server.Home.WaitGone(b, claudeFlag)
		return took
	}
	turn(stock)
	turn(kit)

	var stockTime, kitTime time.Duration
	for b.Loop() {
		stockTime += turn(stock)
		kitTime += turn(kit)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(kitTime.Milliseconds())/float64(b.N), "kit-ms")
	b.ReportMetric(float64(stockTime.Milliseconds())/float64(b.N), "stock-ms")
	b.ReportMetric(float64(kitTime)/float64(stockTime), "kit/stock")
}
