package features

import "github.com/cloudcli-kit/cloudcli-kit/bundle"

func chat(*choices) []bundle.Feature { return nil }
