package slackreport_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/cloudcli-kit/cloudcli-kit/slackreport"
)

func Example() {
	slack := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Println(string(body))
		io.WriteString(w, `{"ok":true}`)
	}))
	defer slack.Close()

	payload, err := slackreport.Report{Title: "Backup done", Message: "14 GB in 3 minutes"}.Payload()
	if err == nil {
		err = slackreport.Webhook{URL: slack.URL}.Send(context.Background(), payload)
	}
	fmt.Println(err)
	// Output:
	// {"title":"Backup done","message":"14 GB in 3 minutes","summary":"—","repo":"n/a","branch":"n/a"}
	// <nil>
}

func ExampleReport_Payload() {
	_, err := slackreport.Report{Title: "Backup done", Summary: "It went well."}.Payload()
	fmt.Println(err)
	// Output:
	// the report does not fit its shape:
	//   message is empty: it is required
	//   summary line 1 must start with "- " and then have text: "It went well."
}
