"""The parts of one tick: act, sense and decide. Each is written once, in the primitives."""
