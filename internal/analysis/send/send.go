// Package send recognises the calls that notify people, publish or move money.
// Reads, drafts, private filing and loopback are not sends. It touches no file.
package send

import "github.com/wicket/wicket/internal/base/effect"

// Send describes one such call.
type Send = effect.Sending

// Finder finds sends. The zero value knows the built-in hosts.
type Finder struct {
	// Hosts are the user's own send hosts, written like WebFetch domains. Each covers its subdomains.
	Hosts []string
	// MayWrite is set if the MCP server says that the tool does more than read. Its name alone then proves no read.
	MayWrite bool
}
