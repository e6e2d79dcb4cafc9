// This program runs a command and reports how it ended to SLACK_REPORT_URL.
// Without that variable it prints the report.
//
//	go run ./examples/slackreport git status --short
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/slackreport"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: slackreport COMMAND [ARG...]")
	}
	ctx := context.Background()
	command := exec.Command(os.Args[1], os.Args[2:]...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr

	started, outcome := time.Now(), ":white_check_mark: finished"
	if command.Run() != nil {
		outcome = ":x: failed"
	}
	report := slackreport.Report{Title: os.Args[1], Message: fmt.Sprint(outcome, " after ", time.Since(started).Round(time.Second))}
	report.Repo, report.Branch = slackreport.Checkout(ctx, ".")
	payload, err := report.Payload()
	if err != nil {
		log.Fatal(err)
	}

	webhook := slackreport.Webhook{URL: os.Getenv("SLACK_REPORT_URL")}
	if webhook.URL == "" {
		fmt.Printf("%+v\n", payload)
	} else if err := webhook.Send(ctx, payload); err != nil {
		log.Fatal(err)
	}
}
