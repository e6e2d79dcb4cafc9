package features

import "github.com/cloudcli-kit/cloudcli-kit/bundle"

func appearance(*choices) []bundle.Feature { return nil }
