package bundle_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
)

func Example() {
	// A stand-in for bundle.InPrefix(prefix), where the real package is.
	dir, err := os.MkdirTemp("", "cloudcli")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, fstest.MapFS{
		"package.json":           {Data: []byte(`{"name":"@cloudcli-ai/cloudcli","version":"1.37.3"}`)},
		"dist/index.html":        {Data: []byte(`<head><script type="module" src="/assets/index-a.js"></script></head>`)},
		"dist/assets/index-a.js": {Data: []byte(`const[a,b]=R.useState("projects")`)},
	}); err != nil {
		log.Fatal(err)
	}

	pkg, err := bundle.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := pkg.Plan(context.Background(), bundle.Options{Features: []bundle.Feature{{
		ID: "conversations-first",
		Seams: []bundle.Seam{{
			File:  bundle.Entry,
			Edits: []anchor.Edit{{Match: `useState(⟦"projects"⟧)`, Replace: `"conversations"`}},
		}},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Features[0].ID, plan.Features[0].State)
	// Output: conversations-first ok
}
