package ledger_test

import (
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

func ExampleLedger_Add() {
	ctx := context.Background()
	laptop, err := ledger.Ledger{Projects: []string{"../testdata/cases/fork-history/projects"}}.Read(ctx, ledger.Query{})
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "ledger")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	// Between machines, the sessions travel by WriteExport and ReadExport.
	server := ledger.Ledger{File: filepath.Join(dir, "usage.db"), Projects: []string{filepath.Join(dir, "projects")}}
	for range 2 {
		added, _, err := server.Add(ctx, laptop.Sessions)
		fmt.Println(added, err)
	}
	// Output:
	// 3 <nil>
	// 0 <nil>
}
