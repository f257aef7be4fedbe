//! A quick proof that one schema accepts all that another does. It compares keywords, and says no when unsure.

use crate::schema::keywords::{self, Role};
use crate::schema::{read, walk};
use serde_json::Value;

/// Whether `wide` plainly accepts every value that `narrow` does.
pub(super) fn covers(wide: &Value, narrow: &Value) -> bool {
    let (Some(asked), Some(given)) = (wide.as_object(), narrow.as_object()) else {
        return wide == true || narrow == false;
    };
    // Keywords that hold schemas depend on each other, as `additionalProperties` does on `properties`.
    let is_entangled = |keyword: &String| {
        let reads_others = walk::keyword(keyword).is_some() || keyword.ends_with("Contains");
        keyword == "$ref" || reads_others && constrains(keyword)
    };
    let is_added = |keyword: &String| is_entangled(keyword) && !asked.contains_key(keyword);
    if asked.keys().any(is_entangled) && given.keys().any(is_added) {
        return false;
    }
    let mut asked = asked.iter().filter(|(keyword, _)| constrains(keyword));
    asked.all(|(keyword, value)| {
        given.get(keyword) == Some(value) || follows(keyword, value, narrow)
    })
}

/// Whether `narrow` meets `keyword` without saying it in the same words.
fn follows(keyword: &str, value: &Value, narrow: &Value) -> bool {
    let listed = match narrow.get("const") {
        Some(only) => Some(std::slice::from_ref(only)),
        None => narrow["enum"].as_array().map(Vec::as_slice),
    };
    let all_listed =
        |fits: &dyn Fn(&Value) -> bool| listed.is_some_and(|listed| listed.iter().all(fits));
    match keyword {
        "type" => {
            type_covers(value, &narrow["type"])
                || all_listed(&|one| type_covers(value, &read::type_of(one).into()))
        }
        "const" => all_listed(&|one| one == value),
        "enum" => all_listed(&|one| value.as_array().is_some_and(|all| all.contains(one))),
        _ => keywords::find(keyword).is_tighter(&narrow[keyword], value) == Some(true),
    }
}

/// Whether `keyword` can refuse a value, in some dialect.
pub(super) fn judges(keyword: &str) -> bool {
    matches!(
        keywords::find(keyword).role,
        Role::Assertion | Role::Applicator
    ) || keyword == "$dynamicRef"
}

/// Whether some validator may refuse a value for `keyword`, or for what it refers to.
pub(super) fn constrains(keyword: &str) -> bool {
    judges(keyword) || keyword == "$ref" || keyword == "format"
}

/// Whether `schema` plainly accepts every value.
pub(super) fn accepts_all(schema: &Value) -> bool {
    match schema {
        Value::Bool(accepts) => *accepts,
        Value::Object(keywords) => !keywords.keys().any(|keyword| constrains(keyword)),
        _ => false,
    }
}

/// Whether the `type` keyword `wide` allows all that the `type` keyword `narrow` does.
pub(super) fn type_covers(wide: &Value, narrow: &Value) -> bool {
    fn names(types: &Value) -> &[Value] {
        types
            .as_array()
            .map_or(std::slice::from_ref(types), Vec::as_slice)
    }
    let allowed = |name: &Value| {
        names(wide)
            .iter()
            .any(|wide| wide == name || (wide == "number" && name == "integer"))
    };
    // A longer list is malformed.
    !narrow.is_null()
        && names(narrow).len() <= read::TYPES.len()
        && names(narrow).iter().all(allowed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_schema_covers_a_tighter_one_and_not_the_other_way() {
        for (wide, narrow) in [
            (
                json!({"type": "number", "title": "N"}),
                json!({"type": "integer"}),
            ),
            (
                json!({"minimum": 0, "maximum": 9}),
                json!({"minimum": 1, "maximum": 9}),
            ),
            (
                json!({"type": ["string", "null"]}),
                json!({"enum": ["a", null]}),
            ),
            (json!({"enum": [1, 2]}), json!({"const": 2})),
            (
                json!({"items": {"type": "null"}}),
                json!({"items": {"type": "null"}, "minItems": 1}),
            ),
        ] {
            assert!(
                covers(&wide, &narrow) && !covers(&narrow, &wide),
                "{wide} {narrow}"
            );
        }
    }

    #[test]
    fn a_neighbour_that_loosens_a_keyword_is_not_overlooked() {
        let closed = json!({"additionalProperties": false});
        assert!(!covers(
            &closed,
            &json!({"additionalProperties": false, "properties": {"a": {}}})
        ));
        assert!(!covers(
            &json!({"contains": {}}),
            &json!({"contains": {}, "minContains": 0})
        ));
    }
}
