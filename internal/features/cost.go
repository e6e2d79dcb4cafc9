package features

import "github.com/cloudcli-kit/cloudcli-kit/bundle"

func cost(*choices) []bundle.Feature { return nil }
