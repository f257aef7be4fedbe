//! Look-alikes that must compile and start.
#![allow(dead_code)]
#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::collections::HashMap;
use std::marker::PhantomData;
use tooldef_tests::prelude::*;

macro_rules! portable {
    ($($item:item)*) => {$(#[derive(Portable, Deserialize, JsonSchema)] $item)*};
}

#[derive(Default, JsonSchema)]
struct NotOnTheWire;

mod other {
    use super::*;
    portable! { pub struct Page<T> { pub rows: Vec<T> } }
}

#[derive(Deserialize, JsonSchema)]
struct Foreign {
    a: u8,
}

#[derive(Portable, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Foreign")]
struct ForeignDefinition {
    a: u8,
}

#[derive(Deserialize)]
struct HandWritten(String);

impl JsonSchema for HandWritten {
    fn schema_name() -> Cow<'static, str> {
        "HandWritten".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "maxLength": 3})
    }
}

impl Portable for HandWritten {}

trait Source {
    type Row: serde::de::DeserializeOwned + JsonSchema;
}

impl Source for NotOnTheWire {
    type Row = u8;
}

impl Source for u8 {
    type Row = String;
}

portable! {
    struct Point { x: u8 }
    struct Page<T> { rows: other::Page<T>, next: Option<u32> }
    struct Id<T> { id: u32, #[serde(skip)] of: PhantomData<T> }
    struct Borrowing<'a> { text: Cow<'a, str> }
    struct Associated<S: Source> { rows: Vec<S::Row> }
    struct Fixed<const N: usize> { text: String }
    struct Newtype([u8; 3]);
    enum Partly { Kept(u8), #[serde(skip)] Skipped(u128, NotOnTheWire) }

    /// Only its text is on the wire, so neither its tuple nor its recursion matters.
    #[serde(from = "String")]
    enum Expression { Text(String), Sum(Box<Expression>, Box<Expression>) }

    #[portable(recursive)]
    struct Ping<T> { value: T, pong: Option<Box<Pong<T>>> }
    struct Pong<T> { ping: Vec<Ping<T>> }

    #[portable(recursive)]
    #[serde(bound = "")]
    #[schemars(bound = "S: JsonSchema")]
    struct Rows<S: Source> { row: <S as Source>::Row, more: Vec<Self> }

    #[serde(rename_all = "camelCase")]
    #[schemars(rename = "Other", rename_all = "camelCase")]
    struct SaidTwice { #[schemars(rename = "dryRun")] dry_run: bool }
}

impl From<String> for Expression {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Fine {
    #[serde(skip)]
    skipped: (i128, NotOnTheWire),
    definitions: Point,
    items: Vec<Point>,
    #[serde(rename = "a.b-c")]
    dotted: Page<Page<Point>>,
    id: Id<NotOnTheWire>,
    borrowing: Borrowing<'static>,
    associated: Associated<u8>,
    fixed: Fixed<3>,
    newtype: Newtype,
    partly: Partly,
    expression: Expression,
    ping: Ping<u8>,
    rows: Rows<NotOnTheWire>,
    said_twice: SaidTwice,
    hand_written: HashMap<String, HandWritten>,
    #[portable(unchecked)]
    foreign: Foreign,
    #[serde(with = "ForeignDefinition")]
    remote: Foreign,
    #[schemars(pattern(r"^[\w\-.]+\(?=x\)$"), length(equal = 4))]
    patterned: String,
    #[schemars(range(min = 255))]
    edge: u8,
}

serve!(Fine);

#[test]
fn look_alikes_start() {
    main();
}

/// Items with the names that generated code might give its own.
#[allow(non_camel_case_types)]
mod shadowing {
    struct details;
    struct cycle;
    struct list;
    struct Option;
    struct Some;
    mod core {}

    #[derive(tooldef::Tool, serde::Deserialize, schemars::JsonSchema)]
    #[tool(title = "Shadowed")]
    struct Shadowed {
        #[schemars(range(min = 1))]
        count: u8,
        at: super::Point,
    }

    tooldef_tests::serve!(Shadowed);

    #[test]
    fn does_not_disturb_it() {
        main();
    }
}

/// 600 types, each of which holds the next two, so that there are countless ways through.
mod wide_and_deep {
    use tooldef::Portable;

    macro_rules! ladder {
        ($end:ty; $a:ident $b:ident $c:ident $($rest:ident)*) => {
            #[derive(Portable)]
            pub struct $a { next: Vec<$b>, after: Option<Box<$c>> }
            ladder!($end; $b $c $($rest)*);
        };
        ($end:ty; $($last:ident)*) => { $(#[derive(Portable)] pub struct $last { end: Box<$end> })* };
    }

    macro_rules! ladders {
        ($($module:ident => $end:ty,)*) => {$(
            mod $module {
                use super::*;
                ladder!($end; A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 B0 B1 B2 B3 B4 B5 B6 B7 B8 B9 C0 C1 C2 C3 C4 C5 C6 C7 C8 C9
                    D0 D1 D2 D3 D4 D5 D6 D7 D8 D9 E0 E1 E2 E3 E4 E5 E6 E7 E8 E9 F0 F1 F2 F3 F4 F5 F6 F7 F8 F9);
            }
        )*};
    }

    ladders! { a => b::A0, b => c::A0, c => d::A0, d => e::A0, e => f::A0, f => g::A0, g => h::A0, h => i::A0, i => j::A0, j => u8, }
}
