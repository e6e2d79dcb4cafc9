package litellm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cloudcli-kit/cloudcli-kit/internal/testing/litellmtest"
	"github.com/cloudcli-kit/cloudcli-kit/litellm"
)

func Example() {
	proxy, stop := litellmtest.New() // a stand-in for your proxy
	defer stop()

	client := litellm.Client{BaseURL: proxy.URL, Token: litellmtest.MemberToken}
	report, err := client.Report(context.Background(), litellm.Options{Now: litellmtest.Now})
	if err != nil {
		log.Fatal(err)
	}
	if report.Today != nil {
		fmt.Printf("today: $%.2f\n", *report.Today)
	}
	if budget := report.Headline(); budget != nil {
		fmt.Printf("cap: $%.2f of $%.2f, until %s\n", budget.Spend, *budget.Cap, budget.Reset.Format("January 2"))
	}
	// Output:
	// today: $24.52
	// cap: $260.57 of $600.00, until November 1
}
