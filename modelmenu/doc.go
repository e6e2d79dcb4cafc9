// Package modelmenu works out Claude Code's model menu: what each alias means
// today, what it costs, and which aliases to pin or drop behind a gateway.
//
// Start with a [Plan]. Behind a gateway, set its BehindGateway and fill its
// Served from [Gateway.Models]. Give its [Plan.Pins] to [CLI.Aliases] to learn
// what the aliases then resolve to, and pass the answer to [Plan.Menu]. [Import]
// turns LiteLLM's public price file into corrections for the table in package models.
package modelmenu
