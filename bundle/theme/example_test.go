package theme_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/cloudcli-kit/cloudcli-kit/bundle/theme"
)

func Example() {
	accent, err := theme.ReadAccent([]byte(":root { --primary: #0d9488 }"))
	if err != nil {
		log.Fatal(err)
	}
	// The shades are defined on the lines that follow.
	rule, _, _ := strings.Cut(string(accent.Recolor([]byte(".text-blue-600{color:#2563eb}"))), "\n")
	fmt.Println(rule)
	// Output: .text-blue-600{color:rgb(var(--accent-600))}
}
