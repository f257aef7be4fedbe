//! `#[portable(...)]`.

use super::{Keys, Place, flag, items};
use crate::errors::Errors;
use syn::{Attribute, Path};

#[derive(Default)]
pub(crate) struct Portable {
    pub(crate) recursive: Option<Path>,
    pub(crate) unchecked: bool,
}

impl Portable {
    pub(crate) fn parse(attrs: &[Attribute], place: Place, errors: &Errors) -> Self {
        let mut parsed = Self::default();
        let mut keys = Keys::new("portable", &["recursive", "unchecked"], &[]);
        for item in items(attrs, "portable", errors) {
            match (keys.accept(&item, errors).filter(|_| flag(&item, errors)), place) {
                (None, _) => {}
                (Some("recursive"), Place::Type) => parsed.recursive = Some(item.path().clone()),
                (Some("recursive"), _) => {
                    errors.refuse(&item, "`recursive` has no meaning here", "put it on the struct or enum that contains itself");
                }
                (Some(_), Place::Field) => parsed.unchecked = true,
                (Some(_), _) => errors.refuse(
                    &item,
                    "`unchecked` has no meaning here",
                    "put it on a field; for a whole type, write `impl Portable for MyType {}` in place of the derive",
                ),
            }
        }
        parsed
    }
}
