package theme

import (
	"bytes"
	"fmt"
	"strings"
)

// hooks are what the theme relies on. None is a published interface.
var hooks = []struct {
	name        string
	script, css []string
}{
	{name: "variables", css: []string{"--primary:", "--background:", "--muted:"}},
	{name: "blue utilities", css: []string{".bg-blue-600", "rgb(37 99 235"}},
	{name: "sidebar", script: []string{"md:w-72"}},
	{name: "typography", script: []string{"font-serif", "prose-invert"}},
	{name: "chat width", script: []string{"max-w-[54.25rem]", "chat-message"}},
}

// MissingHooks looks in the app's entry script and its CSS. It names each hook
// that is gone, with the text that it looked for, and says how many it checked.
func MissingHooks(script, css []byte) (missing []string, checked int) {
	for _, hook := range hooks {
		if gone := append(absent(script, hook.script), absent(css, hook.css)...); len(gone) > 0 {
			missing = append(missing, fmt.Sprintf("%s (%s)", hook.name, strings.Join(gone, ", ")))
		}
	}
	return missing, len(hooks)
}

func absent(source []byte, texts []string) (gone []string) {
	for _, text := range texts {
		if !bytes.Contains(source, []byte(text)) {
			gone = append(gone, text)
		}
	}
	return gone
}
