package runtime

// ReplayedPasses returns how many passes the latest Render replayed.
func ReplayedPasses(f *Frame) int { return f.inner().Replayed() }
