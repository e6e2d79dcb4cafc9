package worktree_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/worktree"
)

func ExampleGroup() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	acme := filepath.Join(dir, "acme")
	if err := exec.Command("git", "init", acme).Run(); err != nil {
		log.Fatal(err)
	}

	groups, err := worktree.Group(context.Background(), []string{acme, acme + ".wt-1", "/Users/someone/acme"})
	if err != nil {
		log.Fatal(err)
	}
	for _, checkout := range groups.Repositories[0].Checkouts {
		fmt.Println(filepath.Base(checkout.Path), "deleted:", checkout.Deleted)
	}
	fmt.Println("ungrouped:", groups.Ungrouped)
	// Output:
	// acme deleted: false
	// acme.wt-1 deleted: true
	// ungrouped: [/Users/someone/acme]
}
