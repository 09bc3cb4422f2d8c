package plan

// Probe is the kind of a pass that does nothing. It marks where a tool reads its Uses.
const Probe = Zero + 1
