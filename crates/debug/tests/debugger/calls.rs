//! Calls: the stack, stepping over and out of them, and their profile.
