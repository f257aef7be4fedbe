//! The examples of tooldef.
