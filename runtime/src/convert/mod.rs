//! Converts draft-04, -06 and -07 schemas to 2020-12, so that every value keeps its verdict.
