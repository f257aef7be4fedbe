//! `Portable` for other crates' types, each behind the feature of that crate's name.
//!
//! Only a `Uuid` keeps its `format` in an output. ajv-formats refuses years outside 0000 to 9999, fractions of a
//! second in a `duration`, and some valid URLs as a `uri`.
#![allow(unused_imports, reason = "which are used depends on the features")]

use super::portable::{NoTuple, parsed, portable};
use super::{Link, Portable, Shape};

#[cfg(feature = "chrono")]
portable! {
    [] chrono::NaiveDate => parsed::<Self>(false);
    [] chrono::NaiveTime => parsed::<Self>(false);
    [] chrono::NaiveDateTime => parsed::<Self>(false);
    [; Tz: chrono::TimeZone] chrono::DateTime<Tz> => parsed::<chrono::DateTime<chrono::FixedOffset>>(false);
    [] chrono::Weekday => Shape::String;
}

/// serde writes it as a pair.
#[cfg(feature = "chrono")]
impl Portable for chrono::TimeDelta where for<'a> (): NoTuple<(i64, i32)> {}

#[cfg(feature = "jiff")]
portable! {
    [] jiff::Timestamp => parsed::<Self>(false);
    [] jiff::Zoned => parsed::<Self>(false);
    [] jiff::Span => parsed::<Self>(false);
    [] jiff::SignedDuration => parsed::<Self>(false);
    [] jiff::civil::Date => parsed::<Self>(false);
    [] jiff::civil::Time => parsed::<Self>(false);
    [] jiff::civil::DateTime => parsed::<Self>(false);
}

#[cfg(feature = "uuid")]
portable! {
    [] uuid::Uuid => parsed::<Self>(true);
}

#[cfg(feature = "url")]
portable! {
    [] url::Url => parsed::<Self>(false);
}

#[cfg(feature = "indexmap")]
portable! {
    [K, V; H] indexmap::IndexMap<K, V, H> => Shape::Map { key: K::__LINK, value: V::__LINK };
    [T; H] indexmap::IndexSet<T, H> => Shape::List(T::__LINK);
}
