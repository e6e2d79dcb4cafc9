// Bundle shows what a feature of your own would change in a CloudCLI package. It writes nothing.
//
//	go run ./examples/bundle ~/.npm-global/lib/node_modules/@cloudcli-ai/cloudcli
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

var title = bundle.Feature{
	ID: "title",
	Build: func(draft *bundle.Draft) error {
		draft.Page = strings.Replace(draft.Page, "<title>", "<title>Build box · ", 1)
		return nil
	},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the folder that holds CloudCLI's package.json")
	}
	pkg, err := bundle.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	plan, err := pkg.Plan(context.Background(), bundle.Options{Features: []bundle.Feature{title}})
	if err != nil {
		log.Fatal(err)
	}
	for _, status := range plan.Features {
		fmt.Println(status.ID, status.State, status.Detail)
	}
	if err := plan.WriteDiff(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
