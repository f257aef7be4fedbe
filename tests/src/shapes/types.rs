//! The types that people write, one of each kind.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::num::{NonZeroI16, NonZeroU32};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tooldef::{AsString, Portable};

/// Puts the same derives on each item.
macro_rules! shapes {
    ($($item:item)*) => {$(
        #[derive(Portable, Serialize, Deserialize, JsonSchema)]
        $item
    )*};
}

shapes! {
    pub struct Numbers {
        tiny: u8, small: i16, medium: u32, signed: i32, large: u64, negative: i64, size: usize,
        positive: NonZeroU32, nonzero: NonZeroI16, single: f32, double: f64, maybe: Option<f32>,
        #[schemars(range(min = 1, max = 10))]
        ranged: u8,
        id: AsString<u64>,
    }

    pub struct Texts {
        #[schemars(length(min = 1, max = 8))]
        short: String,
        #[schemars(pattern("^[a-z]+$"))]
        word: Option<String>,
        letter: char, path: PathBuf, boxed: Box<str>, cow: Cow<'static, str>, shared: Arc<Point>,
    }

    /// A point.
    #[derive(Default)]
    pub struct Point { x: i32, y: i32 }

    pub struct Page<T> { items: Vec<T>, next: Option<u32> }

    pub struct Nested { from: Point, to: Option<Point>, pages: Page<Page<Point>> }

    #[serde(rename_all = "camelCase")]
    pub struct Renamed {
        #[serde(alias = "dry", alias = "dry_run", default)]
        dry_run: bool,
        #[serde(rename(serialize = "out", deserialize = "in"))]
        two_names: u8,
        #[serde(skip_serializing_if = "Option::is_none")]
        if_some: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        if_any: Vec<u8>,
        #[serde(skip)]
        _skipped: (u128, u128),
        #[serde(skip_deserializing)]
        only_written: u8,
        r#type: String, definitions: u8, items: u8,
    }

    pub struct Defaults {
        #[serde(default = "ten")]
        limit: Option<u8>,
        #[serde(default)]
        origin: Point,
        #[serde(default = "letters")]
        tags: HashSet<String>,
        #[serde(default = "tenth")]
        ratio: f32,
        #[serde(default, deserialize_with = "present")]
        #[schemars(with = "Option<Option<String>>")]
        patch: Option<Option<String>>,
    }

    /// A colour.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Colour {
        /// Like blood.
        #[serde(alias = "crimson")]
        Red,
        Green,
        /// Like the sky.
        Blue,
    }

    pub enum External { Nothing, #[serde(alias = "n")] Number(u32), Record { a: u8, b: Option<String> } }

    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Internal {
        /// No shape.
        Empty,
        #[serde(alias = "round")]
        Circle { radius: u32 },
        At(Point),
    }

    #[serde(tag = "t", content = "c")]
    pub enum Adjacent { Unit, List(Vec<u8>), Record { on: bool } }

    #[serde(untagged)]
    pub enum Untagged { Number(u32), Text(String), ById { id: u32 }, ByName { name: String }, Many(Vec<Point>) }

    pub enum PartlyUntagged { Auto, Fixed(u8), #[serde(untagged)] Other(Point) }

    #[serde(tag = "outer")]
    pub enum EnumInEnum { Shape(Internal), Tint(Colour), Plain }

    pub struct Window { start: u32, end: u32, step: Option<u8> }

    pub struct FlatStruct { name: String, #[serde(flatten)] at: Point }

    pub struct FlatEnum { id: u8, #[serde(flatten)] shape: Internal }

    pub struct FlatEnums { #[serde(flatten)] shape: Internal, #[serde(flatten)] extra: External }

    pub struct FlatUnits { id: u8, #[serde(flatten)] colour: Colour }

    pub struct FlatOptionalEnum { id: u8, #[serde(flatten)] shape: Option<Internal> }

    pub struct FlatOption { name: String, #[serde(flatten)] window: Option<Window> }

    pub struct FlatMap { name: String, #[serde(flatten)] rest: BTreeMap<String, u8> }

    #[serde(deny_unknown_fields)]
    pub struct Closed { only: u8 }

    pub struct Name(#[schemars(length(min = 1))] String);

    #[serde(transparent)]
    pub struct Transparent { inner: Vec<Option<u8>> }

    pub struct Newtypes { name: Name, transparent: Transparent, unit: Marker }

    pub struct Marker;

    pub struct Collections {
        map: HashMap<String, Option<Point>>, by_colour: BTreeMap<Colour, u8>, set: BTreeSet<i8>, pair: [f64; 2],
        none: [u8; 0], ordered: indexmap::IndexMap<String, bool>, distinct: indexmap::IndexSet<String>,
    }

    pub struct Standard { took: Duration, span: std::ops::Range<u8>, outcome: Result<u8, String> }

    #[portable(recursive)]
    pub struct Tree {
        label: String,
        /// The first child.
        first: Option<Box<Tree>>,
        rest: Vec<Tree>,
    }

    #[portable(recursive)]
    #[serde(tag = "op")]
    pub enum Filter<T> { Is { value: T }, All { of: Vec<Filter<T>> }, Any { of: Vec<Filter<T>> } }

    pub struct Parsed {
        by_number: BTreeMap<u16, String>, even: Even, at: SystemTime, address: std::net::Ipv4Addr,
        id: uuid::Uuid, link: url::Url, day: chrono::NaiveDate, moment: chrono::DateTime<chrono::Utc>,
        local: chrono::NaiveDateTime, stamp: jiff::Timestamp, span: jiff::SignedDuration,
    }

    #[derive(Clone)]
    #[serde(try_from = "u8", into = "u8")]
    pub struct Even(u8, ());
}

fn ten() -> Option<u8> {
    Some(10)
}

fn tenth() -> f32 {
    0.1
}

fn letters() -> HashSet<String> {
    ('a'..='f').map(String::from).collect()
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

impl TryFrom<u8> for Even {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        if number.is_multiple_of(2) {
            Ok(Self(number, ()))
        } else {
            Err("expected an even number")
        }
    }
}

impl From<Even> for u8 {
    fn from(even: Even) -> Self {
        even.0
    }
}
