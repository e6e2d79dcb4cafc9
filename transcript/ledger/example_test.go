package ledger_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
)

func Example() {
	// With a File, the calls would outlast their transcripts.
	l := ledger.Ledger{Projects: []string{"../testdata/cases/fork-history/projects"}}
	snapshot, err := l.Read(context.Background(), ledger.Query{})
	if err != nil {
		log.Fatal(err)
	}
	for _, session := range snapshot.Sessions {
		fmt.Printf("%.8s calls: %d, forked: %v\n", session.ID, len(session.Calls), session.Forked)
	}
	// Output:
	// 4265bb31 calls: 1, forked: true
	// f8be8831 calls: 2, forked: false
}

func ExampleLedger_Import() {
	ctx := context.Background()
	laptop := ledger.Ledger{Projects: []string{"../testdata/cases/fork-history/projects"}, Machine: "laptop"}
	var text bytes.Buffer
	if _, err := laptop.Export(ctx, &text); err != nil {
		log.Fatal(err)
	}
	export, err := ledger.ReadExport(&text, ledger.Machines{})
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "ledger")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	server := ledger.Ledger{File: filepath.Join(dir, "usage.db"), Projects: []string{filepath.Join(dir, "projects")}}
	for range 2 {
		imported, err := server.Import(ctx, false, export)
		fmt.Println(imported.Added, imported.Known, err)
	}
	// Output:
	// 3 0 <nil>
	// 0 3 <nil>
}
