package runtime

// ReplayedPasses returns how many passes the latest Render replayed.
func ReplayedPasses(f *Frame) int { return f.inner().Replayed() }

// PlanOf returns what tells the plan of the latest Render from every other.
func PlanOf(f *Frame) any { return &f.inner().Plan().Steps[0] }
