//! `#[portable(...)]`.

use super::{AttachedTo, Keys, flag, items};
use crate::errors::Errors;
use syn::{Attribute, Path};

#[derive(Default)]
pub(crate) struct PortableAttrs {
    pub(crate) recursive: Option<Path>,
    pub(crate) unchecked: bool,
}

impl PortableAttrs {
    pub(crate) fn parse(attrs: &[Attribute], attached_to: AttachedTo, errors: &Errors) -> Self {
        let mut parsed = Self::default();
        let mut keys = Keys::new("portable", &["recursive", "unchecked"], &[]);
        for item in items(attrs, "portable", errors) {
            let Some(key) = keys.accept(&item, errors).filter(|_| flag(&item, errors)) else {
                continue;
            };
            let misplaced =
                |advice| errors.refuse(&item, format_args!("`{key}` has no meaning here"), advice);
            match (key, attached_to) {
                ("recursive", AttachedTo::Type) => parsed.recursive = Some(item.path().clone()),
                ("recursive", _) => misplaced("put it on the struct or enum that contains itself"),
                (_, AttachedTo::Field | AttachedTo::Type) => parsed.unchecked = true,
                _ => misplaced("put it on a field, or on the whole type"),
            }
        }
        parsed
    }
}
