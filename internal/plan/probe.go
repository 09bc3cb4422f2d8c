package plan

// Probe is the kind of a pass that does nothing. It marks where a tool reads its Uses, which may be the screen.
const Probe = Zero + 1
