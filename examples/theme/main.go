// Theme recolours the Tailwind stylesheet on its standard input, with the colour that is its argument.
package main

import (
	"io"
	"log"
	"os"

	"github.com/cloudcli-kit/cloudcli-kit/bundle/theme"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: theme '#0d9488' < app.css")
	}
	accent, err := theme.ReadAccent([]byte(":root { --primary: " + os.Args[1] + " }"))
	if err != nil {
		log.Fatal(err)
	}
	css, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := os.Stdout.Write(accent.Recolor(css)); err != nil {
		log.Fatal(err)
	}
}
