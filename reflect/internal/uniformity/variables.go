package uniformity

// A variable is a function's own, or the target of one of its pointer parameters.
type variable int32

// variables knows the node of each variable's value at the point being
// analysed. It logs what changes, so that a branch, a loop or a jump costs only
// as much as was assigned within it, however many variables there are.
type variables struct {
	graph
	values []value
	log    []change
	joins  []join // those that are open, innermost last
	merged map[joined]node
	stamp  int32
}

type value struct {
	node  node
	stamp int32 // to take each variable once in a pass over something
}

type change struct {
	variable variable
	old      node
}

// A join is a point where paths meet: the end of an if, or where a jump lands.
type join struct {
	opened  int // the length of the log at the start of the paths
	read    int // how much of the log the arrivals so far account for
	reached bool
}

// joined is a variable that differs between the paths to an open join.
type joined struct {
	join     int32
	variable variable
}

func (vs *variables) declare(initial node) variable {
	vs.values = append(vs.values, value{node: initial})
	return variable(len(vs.values) - 1)
}

func (vs *variables) get(v variable) node { return vs.values[v].node }

func (vs *variables) set(v variable, n node) {
	vs.log = append(vs.log, change{v, vs.get(v)})
	vs.values[v].node = n
}

// first reports whether this is the first call for v since stamp was advanced.
func (vs *variables) first(v variable) bool {
	seen := vs.values[v].stamp == vs.stamp
	vs.values[v].stamp = vs.stamp
	return !seen
}

// rewind gives the variables the values they had when the log was mark long.
// That changes them again, so each stays in the log, once.
func (vs *variables) rewind(mark int) {
	if mark == len(vs.log) {
		return
	}
	vs.stamp++
	kept := vs.log[:mark]
	for _, c := range vs.log[mark:] {
		if vs.first(c.variable) {
			vs.values[c.variable].node = c.old
			kept = append(kept, c)
		}
	}
	vs.log = kept
	for i := range vs.joins {
		vs.joins[i].read = min(vs.joins[i].read, mark)
	}
}

// open starts the paths to a join, and returns it.
func (vs *variables) open() int32 {
	vs.joins = append(vs.joins, join{opened: len(vs.log), read: len(vs.log)})
	return int32(len(vs.joins) - 1)
}

// arrive takes the current values to a join.
func (vs *variables) arrive(at int32) {
	j := &vs.joins[at]
	for _, c := range vs.log[j.read:] {
		key := joined{at, c.variable}
		n, ok := vs.merged[key]
		if !ok {
			n = vs.add(step{})
			vs.merged[key] = n
			if j.reached {
				vs.link(n, c.old) // as it was on the earlier paths
			}
		}
		vs.link(n, vs.get(c.variable))
	}
	j.read, j.reached = len(vs.log), true
}

// close goes on from the innermost join, with the values that arrived there.
func (vs *variables) close() {
	at := int32(len(vs.joins) - 1)
	opened := vs.joins[at].opened
	vs.rewind(opened)
	vs.joins = vs.joins[:at]
	for _, c := range vs.log[opened:] {
		key := joined{at, c.variable}
		if n, ok := vs.merged[key]; ok {
			vs.values[c.variable].node = n // the log has it, and all other joins are yet to read that
			delete(vs.merged, key)
		}
	}
}
