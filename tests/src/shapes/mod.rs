//! A server that holds every supported shape, as an argument and as an output.

mod types;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::marker::PhantomData;
use tooldef::prelude::*;
use tooldef::{Content, Tools};
use types::*;

trait Sample: Portable + Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
}

/// Returns its argument.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(name = T::NAME)]
#[serde(bound = "")]
struct Mirror<T: Sample> {
    value: T,
}

impl<T: Sample> Handler for Mirror<T> {
    type Output = T;

    async fn call(self, _: &(), _: CallContext) -> Result<T, ToolError> {
        Ok(self.value)
    }
}

/// Returns whatever serde reads from the text, which no input schema has limited.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(name = T::NAME)]
struct Emit<T: Sample> {
    json: String,
    #[serde(skip)]
    output: PhantomData<T>,
}

impl<T: Sample> Handler for Emit<T> {
    type Output = T;

    async fn call(self, _: &(), _: CallContext) -> Result<T, ToolError> {
        let value: Value = serde_json::from_str(&self.json)?;
        serde_json::from_value(value)
            .map_err(|error| ToolError::new(format!("unreadable: {error}")))
    }
}

/// Takes no arguments.
#[derive(Tool, Deserialize, JsonSchema)]
#[tool(
    title = "Ping",
    read_only,
    destructive = false,
    idempotent,
    open_world = false
)]
#[tool(icon(src = "https://example.com/ping.png", mime_type = "image/png", sizes = ["48x48"], theme = "dark"))]
#[tool(meta("example.com/cost" = {"credits": 1}))]
struct Ping;

impl Handler for Ping {
    type Output = ();

    async fn call(self, _: &(), _: CallContext) -> Result<(), ToolError> {
        Ok(())
    }
}

/// Returns plain content.
#[derive(Tool, Deserialize, JsonSchema)]
struct Media {}

impl Handler for Media {
    type Output = Content;

    async fn call(self, _: &(), _: CallContext) -> Result<Content, ToolError> {
        Ok(Content::new()
            .text("a picture")
            .image(b"\x89PNG", "image/png")
            .audio(b"RIFF", "audio/wav")
            .resource_link("file:///a.txt", "a.txt"))
    }
}

macro_rules! samples {
    ($($name:literal: $ty:ty = $value:tt,)*) => {
        $(impl Sample for $ty {
            const NAME: &'static str = $name;
        })*

        fn mirrors() -> Tools<()> {
            tools![$(Mirror<$ty>),*]
        }

        /// A server with a tool per shape, named as in [`server`], which takes `{"json": text}` and returns that value.
        pub fn emitters() -> Server<()> {
            Server::new((), tools![$(Emit<$ty>),*])
        }

        /// The name of each shape's tool, with a valid value.
        pub fn samples() -> Vec<(&'static str, Value)> {
            vec![$(($name, json!($value))),*]
        }
    };
}

samples! {
    "numbers": Numbers = {"tiny": 1, "small": -2, "medium": 3, "signed": -4, "large": 5, "negative": -6, "size": 7,
        "positive": 8, "nonzero": -9, "single": 0.1, "double": 0.2, "ranged": 10, "id": "18446744073709551615"},
    "texts": Texts = {"short": "é", "word": "abc", "letter": "😀", "path": "a/b", "boxed": "", "cow": "c", "shared": {"x": 1, "y": 2}},
    "nested": Nested = {"from": {"x": 1, "y": 2}, "pages": {"items": [{"items": [{"x": 3, "y": 4}], "next": 1}]}},
    "renamed": Renamed = {"dryRun": true, "in": 1, "type": "t", "definitions": 2, "items": 3},
    "defaults": Defaults = {"patch": null},
    "colour": Colour = "red",
    "external": External = {"Record": {"a": 1}},
    "internal": Internal = {"kind": "at", "x": 1, "y": 2},
    "adjacent": Adjacent = {"t": "List", "c": [1]},
    "untagged": Untagged = {"name": "n"},
    "partly_untagged": PartlyUntagged = {"x": 1, "y": 2},
    "enum_in_enum": EnumInEnum = {"outer": "Tint", "red": null},
    "flat_struct": FlatStruct = {"name": "n", "x": 1, "y": 2},
    "flat_enum": FlatEnum = {"id": 1, "kind": "circle", "radius": 2},
    "flat_enums": FlatEnums = {"kind": "empty", "Number": 1},
    "flat_units": FlatUnits = {"id": 1, "blue": null},
    "flat_optional_enum": FlatOptionalEnum = {"id": 1},
    "flat_option": FlatOption = {"name": "n", "start": 1, "end": 2},
    "flat_map": FlatMap = {"name": "n", "other": 1},
    "closed": Closed = {"only": 1},
    "newtypes": Newtypes = {"name": "n", "transparent": [1, null], "unit": null},
    "collections": Collections = {"map": {"a": null}, "by_colour": {"red": 1}, "set": [1, 2], "pair": [0.5, 1.5], "none": [],
        "ordered": {"z": true, "a": false}, "distinct": ["z", "a"]},
    "standard": Standard = {"took": {"secs": 1, "nanos": 2}, "span": {"start": 1, "end": 2}, "outcome": {"Err": "e"}},
    "tree": Tree = {"label": "a", "first": {"label": "b", "rest": []}, "rest": [{"label": "c", "rest": []}]},
    "filter": Filter<u8> = {"op": "All", "of": [{"op": "Any", "of": [{"op": "Is", "value": 1}]}]},
    "parsed": Parsed = {"by_number": {"1": "one"}, "even": 2, "at": {"secs_since_epoch": 1, "nanos_since_epoch": 2},
        "address": "127.0.0.1", "id": "67e55044-10b1-426f-9247-bb680e5fe0c8", "link": "https://example.com/a|b^c",
        "day": "+12345-01-01", "moment": "2024-01-31T09:30:00Z", "local": "2024-01-31T09:30:00",
        "stamp": "-000001-01-01T00:00:00Z", "span": "PT1.5S"},
    "list": Vec<Point> = [{"x": 1, "y": 2}],
    "string": String = "text",
    "option": Option<Point> = {"x": 1, "y": 2},
    "optional_colour": Option<Colour> = "blue",
    "free_value": Value = [1, "a", {"b": null}],
    "free_map": serde_json::Map<String, Value> = {"a": [true]},
}

/// The server: a tool per shape that takes `{"value": ...}` and returns the value, then `ping` and `media`.
pub fn server() -> Server<()> {
    Server::new((), mirrors().merge(tools![Ping, Media])).name("shapes-server")
}

/// A valid call of every tool of [`server`], as `{name, arguments}`.
pub fn calls() -> Vec<Value> {
    let mirrored = samples()
        .into_iter()
        .map(|(name, value)| json!({"name": name, "arguments": {"value": value}}));
    mirrored
        .chain(["ping", "media"].map(|name| json!({"name": name, "arguments": {}})))
        .collect()
}
