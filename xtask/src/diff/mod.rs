//! Classifies the changes between two tool lists.
