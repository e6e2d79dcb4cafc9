package transcript_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cloudcli-kit/cloudcli-kit/transcript"
)

func ExampleScanner_Scan() {
	files, _ := transcript.Find("testdata/cases/partial-output-tokens/projects")
	content, err := os.Open(files[0].Path)
	if err != nil {
		log.Fatal(err)
	}
	defer content.Close()

	var scanner transcript.Scanner
	sessions, _, err := scanner.Scan(context.Background(), files[0], content, transcript.Position{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sessions[0].Place.Directory, "made", len(sessions[0].Calls), "calls")
	// Output: /home/dev/shop made 2 calls
}

func ExampleReadContext() {
	for _, usage := range []string{
		`{"input_tokens":2,"output_tokens":0}`,
		`{"input_tokens":2,"cache_creation_input_tokens":998,"cache_read_input_tokens":40000}`,
	} {
		reading, ok := transcript.ReadContext([]byte(`{"type":"assistant","message":{"usage":` + usage + `}}`))
		fmt.Println(reading.Context, ok)
	}
	// Output:
	// 0 false
	// 41000 true
}
