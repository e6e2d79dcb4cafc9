// Package harness runs the kit and the real programs around it for end-to-end tests.
//
// Call [Main] from TestMain. A test then starts with [NewHome], a throwaway
// home folder with a clean environment, and puts in it what it needs:
// [Home.Install], [Home.UseClaude], [Home.AddCloudCLI]. [Home.Launch] serves
// CloudCLI, and [Server.Chat] and [Server.Open] talk to it. [Shared] keeps any
// of these for a whole package.
package harness

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"sync"
	"testing"
	"time"
)

// Patience is how long any wait lasts before it fails. Only a broken test waits it out.
const Patience = 2 * time.Minute

// packageScope outlives the tests, and is closed by Main.
var packageScope struct {
	sync.Mutex
	open, failed bool
	cleanups     []func()
}

// Main runs a package's tests, then stops what they shared.
func Main(m *testing.M) {
	packageScope.open = true
	code := m.Run()
	for _, cleanup := range slices.Backward(packageScope.cleanups) {
		cleanup()
	}
	if packageScope.failed {
		code = 1
	}
	os.Exit(code)
}

// Shared returns a function that calls start at its first use, and gives every
// test the same result. What start registers with t.Cleanup runs when the
// package's tests are over. Do not use t.TempDir or t.Context in it.
func Shared[T any](start func(t testing.TB) T) func(t testing.TB) T {
	var (
		mu       sync.Mutex
		value    *T
		failedIn string
	)
	return func(t testing.TB) T {
		t.Helper()
		if !packageScope.open {
			t.Fatal("call harness.Main from TestMain")
		}
		mu.Lock()
		defer mu.Unlock()
		if failedIn != "" {
			t.Fatalf("what this test shares failed to start in %s", failedIn)
		}
		if value == nil {
			defer func() {
				if value == nil && !t.Skipped() {
					failedIn = t.Name()
				}
			}()
			value = new(start(sharedT{t}))
		}
		return *value
	}
}

// sharedT is the test that first needed something, with the methods that a
// cleanup calls detached from it.
type sharedT struct{ testing.TB }

func (sharedT) Cleanup(f func()) {
	packageScope.Lock()
	defer packageScope.Unlock()
	packageScope.cleanups = append(packageScope.cleanups, f)
}

func (sharedT) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (t sharedT) Errorf(format string, args ...any) {
	t.Logf(format, args...)
	packageScope.Lock()
	defer packageScope.Unlock()
	packageScope.failed = true
}

// Eventually returns once done reports true, and fails the test if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !poll(Patience, done) {
		t.Fatalf("waited %v for %s", Patience, what)
	}
}

func poll(limit time.Duration, done func() bool) bool {
	start := time.Now()
	for !done() {
		waited := time.Since(start)
		if waited > limit {
			return false
		}
		time.Sleep(min(10*time.Millisecond+waited/10, 200*time.Millisecond))
	}
	return true
}

// FreePort is a loopback port that nothing listens on, and that no other test
// is given until t ends. It is below the ports that the system hands out, any
// of which could be taken while a server is starting.
func FreePort(t testing.TB) int {
	t.Helper()
	for range 100 {
		port := 20000 + rand.IntN(12000)
		address := fmt.Sprint("127.0.0.1:", port)
		// The UDP port of the same number is the claim, which other test processes see too.
		claim, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { claim.Close() })
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return port
		}
	}
	t.Fatal("no loopback port is free")
	return 0
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
