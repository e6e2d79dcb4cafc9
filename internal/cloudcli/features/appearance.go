package features

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	loginerror "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/login-error"
	modeldescriptions "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/model-descriptions"
	modelmenu "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/model-menu"
	sendkey "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/send-key"
	sidebardefault "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/sidebar-default"
	sidebarlive "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/sidebar-live"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/theme"
)

func appearance(c *choices) []bundle.Feature {
	return []bundle.Feature{
		theme.Feature(c.ThemeFile()),
		{ID: "theme-live", Group: "appearance"},
		sidebardefault.Feature,
		sidebarlive.Feature,
		sendkey.Feature,
		loginerror.Feature,
		modeldescriptions.Feature,
		modelmenu.Feature,
	}
}
