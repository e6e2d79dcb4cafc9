package ledger_test

import (
	"context"
	"fmt"
	"log"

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
