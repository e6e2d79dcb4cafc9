package anchor_test

import (
	"fmt"
	"log"

	"github.com/cloudcli-kit/cloudcli-kit/anchor"
)

func Example() {
	src := []byte(`const[a,$b]=R.useState("projects");`)
	patch := anchor.Patch{ID: "default-tab", Edits: []anchor.Edit{{
		Match:  `[«tab»,«_»]=«_».useState(⟦"projects"⟧)`,
		Before: `saved("«tab»")??`,
	}}}

	splices, err := patch.Locate(src)
	if err != nil {
		log.Fatal(err)
	}
	out, err := anchor.Apply(src, splices)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(out))
	// Output: const[a,$b]=R.useState(saved("a")??"projects");
}

func ExamplePattern_Find() {
	pattern, err := anchor.Compile(`fetch(«url…»,{method:"PUT"})`)
	if err != nil {
		log.Fatal(err)
	}
	_, err = pattern.Find([]byte(`fetch(api("/x"),{method:"POST"})`))
	fmt.Println(err)
	// Output:
	// fetch(«url…»,{method:"PUT"}) matches 0 places, want 1
	// nearest at byte 0: fetch(api("/x"),{method:"POST"})
}
