package modelsetup

import "github.com/cloudcli-kit/cloudcli-kit/modelmenu"

// TerminalPins are the variables that CloudCLI's turns get and a terminal's
// do not, to add under "env" in Claude Code's settings.json. None replaces a value there.
func (st *Setup) TerminalPins() map[string]string {
	env := map[string]string{}
	for _, pin := range st.Pins {
		if pin.Source != modelmenu.FromUser && st.claudeSettings.Get("env."+pin.Variable).Str == "" {
			env[pin.Variable] = pin.Model
		}
	}
	return env
}
