//! A value that travels as a string.

use crate::Portable;
use crate::shape::{Link, parsed};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::any::TypeId;
use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::{Deref, DerefMut};
use std::str::FromStr;

/// A `T` that is a string on the wire, written with `Display` and read with `FromStr`.
///
/// JavaScript clients round integers beyond ±(2^53-1), so 64-bit ids, hashes and nanosecond times need it.
///
/// ```
/// use tooldef::AsString;
///
/// let id = AsString(u64::MAX);
/// assert_eq!(serde_json::to_string(&id)?, r#""18446744073709551615""#);
/// assert_eq!(id.0, u64::MAX);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AsString<T>(pub T);

impl<T> From<T> for AsString<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for AsString<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for AsString<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Display> Display for AsString<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: Display> Serialize for AsString<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for AsString<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map(Self)
            .map_err(de::Error::custom)
    }
}

impl<T: 'static> JsonSchema for AsString<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "AsString".into()
    }

    fn schema_id() -> Cow<'static, str> {
        std::any::type_name::<Self>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        macro_rules! is_one_of {
            ($($ty:ty),*) => {
                [$(TypeId::of::<$ty>(), TypeId::of::<std::num::NonZero<$ty>>()),*].contains(&TypeId::of::<T>())
            };
        }
        if is_one_of!(u8, u16, u32, u64, u128, usize) {
            json_schema!({"type": "string", "pattern": "^[0-9]+$"})
        } else if is_one_of!(i8, i16, i32, i64, i128, isize) {
            json_schema!({"type": "string", "pattern": "^-?[0-9]+$"})
        } else {
            json_schema!({"type": "string"})
        }
    }
}

impl<T: FromStr<Err: Display>> Portable for AsString<T> {
    const __LINK: Link = Link::new(&parsed::<Self>(false), "AsString", &[]);
}
