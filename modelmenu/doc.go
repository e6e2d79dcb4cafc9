// Package modelmenu works out Claude Code's model menu: what each alias means
// today, what it costs, and which aliases to pin or drop behind a gateway.
//
// Start with a [Plan]. Fill its Served from [Gateway.Models], give its
// [Plan.Pins] to [CLI.Aliases] to learn what the aliases then resolve to, and
// pass the answer to [Plan.Menu]. [Import] turns LiteLLM's public price file
// into corrections for the table in package models.
package modelmenu
