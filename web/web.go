// Package web embeds the shop console, the buyer pages and the API viewer's page.
package web

import "embed"

// Files holds the pages, a folder for each.
//
//go:embed app
var Files embed.FS
