//! The tests of tooldef.
