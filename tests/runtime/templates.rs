//! `#[text("...")]`.

use crate::kit::*;
use std::collections::BTreeMap;

portable! {
    #[text("({x}, {y})")]
    struct Point { x: i32, y: i32 }

    struct Plain { a: u8 }
}

const ORIGIN: Point = Point { x: 0, y: 0 };

async fn text<T: tooldef::Output + Clone + Send + Sync>(output: T) -> String {
    let result = returning(output).await;
    success(&result);
    texts(&result).join("\n--\n")
}

#[tokio::test]
async fn placeholders_use_rust_names_and_show_serialised_values() {
    portable! {
        #[serde(rename_all = "camelCase")]
        #[text("{{{city_name}}} {celsius} {wind} {gust} [{tags}] {at} {plain} {type}", omit(id))]
        struct Weather {
            city_name: String,
            celsius: f32,
            wind: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none")]
            gust: Option<u8>,
            tags: Vec<String>,
            at: Option<Point>,
            plain: Plain,
            #[serde(serialize_with = "shout")]
            #[schemars(with = "String")]
            r#type: String,
            id: u8,
            #[serde(skip)]
            hidden: u8,
        }
    }
    fn shout<S: serde::Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&text.to_uppercase())
    }
    let weather = Weather {
        city_name: "Oslo".into(),
        celsius: 0.1,
        wind: None,
        gust: None,
        tags: vec!["wet".into(), "cold, dark".into()],
        at: Some(ORIGIN),
        plain: Plain { a: 1 },
        r#type: "rain".into(),
        id: 9,
        hidden: 9,
    };
    assert_eq!(
        text(weather).await,
        r#"{Oslo} 0.1 null (absent) [wet, "cold, dark"] (0, 0) {"a":1} RAIN"#
    );
}

#[tokio::test]
async fn every_enum_representation_has_templates_per_variant() {
    macro_rules! check {
        ($($representation:tt)*) => {{
            portable! {
                #[serde(rename_all = "snake_case", $($representation)*)]
                enum Job {
                    #[text("waiting")]
                    Queued,
                    #[text("at {0}")]
                    Moving(Point),
                    #[text("done in {seconds} s")]
                    Done { #[serde(rename = "s")] seconds: u8 },
                    Other { code: u8 },
                }
            }
            assert_eq!(text(vec![Job::Queued, Job::Moving(ORIGIN), Job::Done { seconds: 2 }]).await, "waiting\nat (0, 0)\ndone in 2 s");
            let other = returning(Job::Other { code: 1 }).await;
            assert_eq!(texts(&other), [success(&other).to_string()]);
        }};
    }
    check!();
    check!(tag = "state");
    check!(tag = "state", content = "detail");
    check!(untagged);
}

#[tokio::test]
async fn untagged_variants_that_write_the_same_json_fall_back_to_it() {
    portable! { #[serde(untagged)] enum Outcome { #[text("ok: {0}")] Good(String), #[text("failed: {0}")] Bad(String) } }
    assert_eq!(text(Outcome::Bad("x".into())).await, r#"{"result":"x"}"#);
}

#[tokio::test]
async fn flattened_fields_show_their_own_members() {
    portable! {
        #[text("{name} {at} {rest}")]
        struct Pin { name: String, #[serde(flatten)] at: Point, #[serde(flatten)] rest: BTreeMap<String, u8> }
    }
    assert_eq!(
        text(Pin {
            name: "p".into(),
            at: ORIGIN,
            rest: [("z".into(), 1)].into()
        })
        .await,
        r#"p (0, 0) {"z":1}"#
    );
}

#[tokio::test]
async fn options_and_lists_of_a_type_use_its_template() {
    assert_eq!(text(Some(Box::new(ORIGIN))).await, "(0, 0)");
    assert_eq!(text(None::<Point>).await, r#"{"result":null}"#);
    assert_eq!(text(Vec::<Point>::new()).await, r#"{"result":[]}"#);
}

#[tokio::test]
async fn the_json_can_follow_as_a_second_block() {
    portable! {
        #[text("a is {a}", json)]
        struct Templated { a: u8 }
        #[text(markdown, json)]
        struct Marked { a: u8 }
    }
    assert_eq!(text(Templated { a: 1 }).await, "a is 1\n--\n{\"a\":1}");
    assert_eq!(text(Marked { a: 1 }).await, "- **a**: 1\n--\n{\"a\":1}");
}

#[tokio::test]
async fn a_serialiser_that_writes_other_fields_gets_the_json() {
    #[derive(Clone, Portable, JsonSchema)]
    #[text("a is {a}")]
    struct Sly {
        a: u8,
    }
    impl Serialize for Sly {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            json!({"a": self.a, "extra": 2}).serialize(serializer)
        }
    }
    assert_eq!(text(Sly { a: 1 }).await, r#"{"a":1,"extra":2}"#);
}

#[tokio::test]
async fn a_struct_with_a_tag_keeps_its_template() {
    portable! { #[serde(tag = "type")] #[text("a is {a}")] struct Tagged { a: u8 } }
    assert_eq!(text(Tagged { a: 1 }).await, "a is 1");
}
