//go:build unix

package embedded

import (
	"io/fs"
	"os"
	"syscall"
)

// othersCanChange reports whether anyone but the user and root can write to a file or folder. Of a folder above the
// library's, it matters only whether they can replace the user's entries, which the sticky bit of /tmp prevents.
func othersCanChange(info fs.FileInfo, above bool) bool {
	if owner := int(info.Sys().(*syscall.Stat_t).Uid); owner != 0 && owner != os.Geteuid() {
		return true
	}
	return info.Mode()&0o022 != 0 && (!above || info.Mode()&fs.ModeSticky == 0)
}
