// Prefetch installs the tools that the tests use, so that "make test" can do
// that while it lints.
package main

import (
	"fmt"
	"log"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cloudcli-kit/cloudcli-kit/e2e/pinned"
)

func main() {
	tools := []pinned.Tool{
		pinned.CloudCLI, pinned.Claude, pinned.KimiAndQwen, pinned.GeminiAndCodex, pinned.OpenCode,
		pinned.OlderCloudCLI("1.37.2"), pinned.OlderCloudCLI("1.37.0"), pinned.OlderCloudCLI("1.36.3"),
	}
	start := time.Now()
	var installs errgroup.Group
	for _, tool := range tools {
		installs.Go(func() error {
			_, err := tool.Dir()
			if err == nil {
				fmt.Printf("%s is ready after %v\n", tool.Name, time.Since(start).Round(time.Second))
			}
			return err
		})
	}
	if err := installs.Wait(); err != nil {
		log.Fatal(err)
	}
}
