// Modelmenu prints what each alias of the installed Claude Code means and costs.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu"
	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
)

func main() {
	ctx := context.Background()
	plan := modelmenu.Plan{Table: models.Builtin(), Now: time.Now(), Getenv: os.Getenv}
	if gateway, ok := modelmenu.FindGateway(os.Getenv); ok {
		served, err := gateway.Models(ctx)
		if err != nil {
			log.Print(err)
		}
		plan.BehindGateway, plan.Served = true, served
	}
	resolved, err := modelmenu.CLI{Path: "claude"}.Aliases(ctx, plan.Pins())
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range plan.Menu(resolved) {
		if entry.Dropped == "" {
			fmt.Printf("%-11s %s\n", entry.Value, entry.Description)
		}
	}
}
