// Package web embeds the shop console, the buyer pages and the API viewer's page.
package web

import "embed"

// Files holds the pages, a folder for each, and the layer that they share.
//
//go:embed admin app docs shared
var Files embed.FS
