package emit

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// unfollowedLinks returns the symbolic links in a shader folder that may lead to shaders or frame
// files, and are not followed, with a warning for each: those to folders, and those that lead outside.
func (l *loader) unfollowedLinks() (links map[string]bool, warnings diag.List) {
	links = map[string]bool{}
	_ = fs.WalkDir(l.files, ".", func(file string, entry fs.DirEntry, err error) error { // listing the shaders reports an error
		if err != nil || file == "." {
			return nil
		}
		if strings.HasPrefix(entry.Name(), ".") || l.options.excludes(file) || entry.IsDir() && l.project.Skips(file) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if entry.Type()&fs.ModeSymlink != 0 && l.project.Includes(file) {
			shown := filepath.Join(l.dir, filepath.FromSlash(file))
			if why := l.whyUnfollowed(file, shown); why != "" {
				links[file] = true
				warnings.Errorf(diag.Location{File: diag.NewFile(shown, "")}, "nothing is generated from this symbolic link: %s", why).
					Helpf("put the files themselves here, or pass -exclude %s", file).Severity = diag.Warning
			}
		}
		return nil
	})
	return links, warnings
}

func (l *loader) whyUnfollowed(file, shown string) string {
	target, err := os.Stat(shown)
	extension := strings.ToLower(filepath.Ext(file))
	if err != nil || !target.IsDir() && extension != ".wgsl" && extension != ".wesl" && !IsFrameFile(file) {
		return ""
	}
	if _, err := fs.Stat(l.files, file); err != nil {
		return "it leads out of the shader folder, or by an absolute path"
	}
	if target.IsDir() {
		return "the folder that it leads to is read under its own name"
	}
	return ""
}
