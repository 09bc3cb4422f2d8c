package runtime

// ReplayedPasses returns how many passes the latest Render replayed.
func ReplayedPasses(f *Frame) int { return f.f.Replayed() }

// PlanOf returns what tells the plan of the latest Render from every other.
func PlanOf(f *Frame) any { return &f.f.Plan().Steps[0] }
