package tab

import (
	"context"
	_ "embed"
	"path/filepath"
	"time"

	"github.com/cloudcli-kit/cloudcli-kit/internal/base/humanize"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/part"
	"github.com/cloudcli-kit/cloudcli-kit/internal/base/settings"
)

var (
	//go:embed plugin/manifest.json
	manifest []byte
	//go:embed plugin/index.js
	script []byte
	//go:embed plugin/icon.svg
	icon []byte
)

// Plugin is the tab itself. CloudCLI enables it by default.
func Plugin(s *settings.Settings, _ string) []part.File {
	dir := PluginDir(s)
	return []part.File{
		{Path: filepath.Join(dir, "index.js"), Data: script, Mode: 0o644},
		{Path: filepath.Join(dir, "icon.svg"), Data: icon, Mode: 0o644},
		{Path: filepath.Join(dir, "manifest.json"), Data: manifest, Mode: 0o644},
	}
}

// Generated is what cloudcli-cost adds to the plugin's folder, for uninstall to remove.
func Generated(s *settings.Settings) []string {
	files := PluginFiles(s)
	return []string{files.Page, files.JSON}
}

// Doctor checks the proxy's settings and the last report. It makes no request.
func Doctor(_ context.Context, s *settings.Settings) []part.Check {
	return []part.Check{checkProxy(s), checkReport(s)}
}

func checkProxy(s *settings.Settings) part.Check {
	const name = "LiteLLM proxy"
	switch proxy, err := FindProxy(s, ""); {
	case err != nil:
		return part.Check{Name: name, Status: part.Fail, Detail: err.Error(), Fix: "correct it in the environment or in " + s.OptionsFile()}
	case proxy == nil:
		return part.Check{Name: name, Status: part.Info, Detail: "none is set up, so the Cost tab shows this machine's usage"}
	case proxy.Inferred:
		return part.Check{Name: name, Status: part.OK, Detail: proxy.Host() + ", Claude Code's gateway, if it is one"}
	default:
		return part.Check{Name: name, Status: part.OK, Detail: proxy.Host()}
	}
}

func checkReport(s *settings.Settings) part.Check {
	check := part.Check{Name: "Cost report", Status: part.Warn, Fix: "run: cloudcli-cost"}
	files := PluginFiles(s)
	chosen, _ := ChooseFiles(s, "")
	switch last, err := files.Read(); {
	case chosen != files:
		check.Detail, check.Fix = "CLOUDCLI_COST_OUT moves it to where the tab and the chip cannot read it", "unset CLOUDCLI_COST_OUT"
	case err != nil:
		check.Status, check.Detail = part.Info, "not written yet; CloudCLI writes it when it starts"
	case last.Error != "":
		check.Detail = last.Error
	case last.Age(time.Now()) >= StaleAfter:
		check.Status, check.Detail = part.Info, humanize.Duration(last.Age(time.Now()))+" old; it is refreshed while CloudCLI or the timer runs"
	default:
		check.Status, check.Detail, check.Fix = part.OK, last.Chip.Text, ""
	}
	return check
}
