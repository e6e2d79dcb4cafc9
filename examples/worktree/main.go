// Worktree prints the other checkouts of the repository that holds the current folder.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/cloudcli-kit/cloudcli-kit/worktree"
)

func main() {
	groups, err := worktree.Group(context.Background(), []string{"."})
	if err != nil {
		log.Fatal(err)
	}
	here, ok := groups.Places["."]
	if !ok {
		log.Fatal("this folder is in no git repository")
	}
	fmt.Println("you are in", here.Checkout)
	for _, checkout := range groups.Repositories[0].Checkouts {
		if checkout.Path != here.Checkout && !checkout.Deleted {
			fmt.Println("also checked out:", checkout.Path, checkout.Branch)
		}
	}
}
