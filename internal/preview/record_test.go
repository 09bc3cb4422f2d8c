package preview

import "testing"

func TestWhereAPathTakesTheFramesNumber(t *testing.T) {
	for path, want := range map[string]string{
		"at%d.png": "at7.png", "at%03d.png": "at007.png", "at%3d.png": "at  7.png", "100%/%d.png": "100%/7.png", "50%.png": "50%.png",
	} {
		got, found := (&Recording{Path: path}).numbered(7)
		if got != want || found != (path != want) {
			t.Errorf("%q gives %q and %t, want %q", path, got, found, want)
		}
	}
}
