package features

import (
	"github.com/cloudcli-kit/cloudcli-kit/bundle"
	approvalcard "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/approval-card"
	chatsettings "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/chat-settings"
	chatsettingspage "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/chat-settings-page"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/keys"
	modelcommand "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/model-command"
	permissionwait "github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/permission-wait"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/reconnect"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/steer"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/stream"
	"github.com/cloudcli-kit/cloudcli-kit/internal/cloudcli/features/turns"
)

// reconnect comes first, so that the others never see a frame twice.
func chat(c *choices) []bundle.Feature {
	streaming := stream.Feature
	// Upstream's script has one buffer for all chats, and would mix their replies.
	streaming.Off = c.offBy("CLOUDCLI_FRONTEND")
	return []bundle.Feature{
		reconnect.Feature,
		streaming,
		permissionwait.Feature,
		turns.Feature,
		c.switched("CLOUDCLI_STEER", steer.Feature),
		chatsettingspage.Feature,
		chatsettings.Feature(!c.frontend),
		modelcommand.Feature,
		keys.Feature,
		approvalcard.Feature,
	}
}
