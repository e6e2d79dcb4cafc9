package features

import "github.com/cloudcli-kit/cloudcli-kit/bundle"

func projects(*choices) []bundle.Feature { return nil }
