package shared

import "github.com/cloudcli-kit/cloudcli-kit/anchor"

// SessionMenuProps binds «session» and «provider» in the component that has a session's menu in the sidebar.
var SessionMenuProps = anchor.Edit{Match: `({sessionId:«session»,sessionName:«_»,provider:«provider»,«…»onRenameDraftChange:«_»,onStartEditingSession:`}

// HasSessionMenu is the releases in which that is a component of its own.
const HasSessionMenu = ">=1.37.3"
