// Anchor copies a script from stdin to stdout, with its one call of fetch sent through a wrapper.
//
//	echo 'const r=await fetch(url(a,")"))' | go run ./examples/anchor
package main

import (
	"io"
	"log"
	"os"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

func main() {
	src, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	patch := anchor.Patch{ID: "trace", Edits: []anchor.Edit{{
		Match:  `«result»=await ⟦fetch(«…»)⟧`,
		Before: `trace("«result»",`,
		After:  `)`,
	}}}
	splices, err := patch.Locate(src)
	if err != nil {
		log.Fatal(err)
	}
	out, err := anchor.Apply(src, splices)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := os.Stdout.Write(out); err != nil {
		log.Fatal(err)
	}
}
