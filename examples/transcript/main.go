// Transcript prints the cost and the most expensive reply of each session in a projects directory:
//
//	go run ./examples/transcript ~/.claude/projects
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("give a projects directory, such as ~/.claude/projects")
	}
	// Setting File would keep the calls, and make the next run read only what is new.
	snapshot, err := ledger.Ledger{Projects: os.Args[1:]}.Read(context.Background(), ledger.Query{})
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range snapshot.Problems {
		log.Print(problem)
	}
	for _, session := range usage.Price(snapshot.Sessions, models.Builtin(), usage.Auto) {
		sum := session.Summary()
		fmt.Printf("%q: $%.2f", session.Directory, sum.USD)
		if sum.Unpriced > 0 {
			fmt.Printf(" without %q", sum.UnpricedModels())
		}
		if replies := session.Turns(); len(replies) > 0 {
			costliest := slices.MaxFunc(replies, func(a, b usage.Turn) int { return cmp.Compare(a.USD, b.USD) })
			fmt.Printf(", of which reply %d $%.2f %s", costliest.Number, costliest.USD, costliest.Reason)
		}
		fmt.Println()
	}
}
