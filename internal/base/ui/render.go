package ui

import "strings"

// palette gives each tone as a terminal's SGR code and as Claude Code's colour.
// The theme keys keep the graded tones readable on its light themes.
var palette = [...]struct{ sgr, mod string }{
	Plain:       {},
	Dim:         {sgr: "2"},
	Normal:      {"32", "success"},
	Raised:      {"33", "warning"},
	High:        {"31", "error"},
	Extreme:     {"35", "ansi256(135)"},
	Current:     {"36", "ansi256(38)"},
	Neutral:     {"34", "ansi256(69)"},
	firstSeries: {"38;5;67", "ansi256(67)"},
	{"38;5;137", "ansi256(137)"},
	{"38;5;152", "ansi256(152)"},
	{"38;5;66", "ansi256(66)"},
	{"38;5;103", "ansi256(103)"},
	{"38;5;95", "ansi256(95)"},
}

// ANSI is the line for a terminal with colour.
func (l Line) ANSI() string {
	var out strings.Builder
	for _, s := range l {
		sgr := palette[s.tone].sgr
		if s.bold {
			sgr = strings.TrimSuffix("1;"+sgr, ";")
		}
		if sgr == "" {
			out.WriteString(s.text)
		} else {
			out.WriteString("\x1b[" + sgr + "m" + s.text + "\x1b[m")
		}
	}
	return out.String()
}

// A Node is an element of Claude Code's UI, as the JSON that it draws.
type Node struct {
	Type     string         `json:"type"`
	Props    map[string]any `json:"props,omitempty"`
	Children []any          `json:"children,omitempty"`
}

// Tree is the line for Claude Code.
func (l Line) Tree() Node {
	// A line that wrapped while the pane is being dragged would push the rest about.
	row := Node{Type: "Text", Props: map[string]any{"wrap": "truncate"}}
	for _, s := range l {
		if s.action != "" {
			row = Node{Type: "Box", Children: row.Children} // Text cannot hold a button
		}
		row.Children = append(row.Children, s.node())
	}
	return row
}

func (s span) node() Node {
	if s.action != "" {
		label := strings.TrimSuffix(strings.TrimPrefix(s.text, "[ "), " ]")
		props := map[string]any{"key": s.action, "label": label}
		if s.hotkey != "" {
			props["hotkey"] = s.hotkey
		}
		return Node{Type: "Button", Props: props}
	}
	if s.link != "" {
		return Node{Type: "Link", Props: map[string]any{"href": s.link, "label": s.text}}
	}
	props := map[string]any{}
	if s.tone == Dim {
		props["dimColor"] = true
	} else if s.tone != Plain {
		props["color"] = palette[s.tone].mod
	}
	if s.bold {
		props["bold"] = true
	}
	return Node{Type: "Text", Props: props, Children: []any{s.text}}
}
