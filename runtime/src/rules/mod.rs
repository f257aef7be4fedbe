//! The table of what clients refuse, and the checks that apply it to a tool definition.
