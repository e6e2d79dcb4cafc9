package usage_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/modelmenu/models"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/ledger"
	"github.com/cloudcli-kit/cloudcli-kit/transcript/usage"
)

func Example() {
	l := ledger.Ledger{Projects: []string{"../testdata/cases/fork-history/projects"}}
	snapshot, err := l.Read(context.Background(), ledger.Query{})
	if err != nil {
		log.Fatal(err)
	}
	history := usage.Price(snapshot.Sessions, models.Builtin(), usage.Auto)
	for _, day := range history.Days(time.UTC) {
		fmt.Printf("%s $%.2f\n", day.Start.Format(time.DateOnly), day.USD)
	}
	// Output:
	// 2026-12-10 $0.25
	// 2026-12-12 $0.22
}

// ReadAs prices each session as it is decoded, which is how a report stays quick on a large ledger.
func ExamplePricer() {
	l := ledger.Ledger{Projects: []string{"../testdata/cases/cost-state-hidden-calls/projects"}}
	sessions, _, err := ledger.ReadAs(context.Background(), l, ledger.Query{}, usage.Pricer(models.Builtin(), usage.Auto))
	if err != nil {
		log.Fatal(err)
	}
	for _, line := range usage.History(sessions).Summary().Models {
		fmt.Printf("%s $%.4f, hidden: %v\n", line.Model, line.USD, line.Hidden)
	}
	// Output:
	// claude-opus-5 $0.1500, hidden: false
	// claude-opus-5 $0.1200, hidden: true
}
