//go:build !unix

package embedded

import "io/fs"

// othersCanChange reports false. On Windows the cache and the temporary folder are in the user's
// profile, and what is made there inherits an access list that keeps other users out.
func othersCanChange(fs.FileInfo, bool) bool { return false }
