package features

import "github.com/cloudcli-kit/cloudcli-kit/bundle"

func history() []bundle.Feature { return nil }
