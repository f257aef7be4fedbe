//! Rewrites a schema so that our validator reads it as Ajv does in the TypeScript SDK 1.x.

use crate::schema::document::members;
use crate::schema::{keywords, walk};
use jsonschema::Draft;
use serde_json::{Map, Value, json};

/// The member of an added schema that names the format for which it stands.
pub(super) const STANDS_FOR: &str = "$comment";

/// The formats for which our validator and ajv-formats agree.
const CHECKED_ALIKE: [&str; 4] = ["date", "ipv4", "ipv6", "json-pointer"];

/// `schema` for a draft-07 validator. Unlike that draft, Ajv applies the keywords beside a `$ref`.
pub(super) fn as_draft_07(schema: &Value) -> Value {
    let mut schema = schema.clone();
    walk::rewrite(&mut schema, &mut |schema| {
        if let Some(members) = schema.as_object_mut()
            && members.len() > 1
            && let Some(target) = members.shift_remove("$ref")
        {
            also_demand(members, json!({"$ref": target}));
        }
    });
    schema
}

/// Whether draft-07 and the later dialects give every value the same verdict under `schema`, as Ajv reads a `$ref`.
pub(super) fn is_read_alike(schema: &Value) -> bool {
    let differs = |(keyword, value): (&str, &Value)| match keyword {
        "$anchor" | "$id" | "dependencies" => true,
        "items" => value.is_array(),
        _ => keywords::find(keyword).may_judge() && keywords::find(keyword).since > Draft::Draft7,
    };
    let mut is_alike = true;
    walk::visit(schema, |node| {
        is_alike &= !members(node.schema).any(differs)
    });
    is_alike
}

/// `schema` with each `format` replaced by what ajv-formats demands of it.
pub(super) fn with_its_formats(schema: &Value) -> Value {
    let mut schema = schema.clone();
    walk::rewrite(&mut schema, &mut |schema| {
        let Some(members) = schema.as_object_mut() else {
            return;
        };
        let Some(Value::String(name)) = members.shift_remove("format") else {
            return;
        };
        let mut demand = match (name.as_str(), pattern(&name)) {
            (_, Some(pattern)) => json!({"pattern": format!("^(?:{pattern})$")}),
            ("int32", _) => json!({"multipleOf": 1, "minimum": i32::MIN, "maximum": i32::MAX}),
            ("int64", _) => json!({"multipleOf": 1}),
            (name, _) if CHECKED_ALIKE.contains(&name) => json!({"format": name}),
            _ => return,
        };
        demand[STANDS_FOR] = name.into();
        also_demand(members, demand);
    });
    schema
}

fn also_demand(schema: &mut Map<String, Value>, demand: Value) {
    if let Value::Array(all) = schema.entry("allOf").or_insert(json!([])) {
        all.push(demand);
    }
}

/// A pattern that takes every string that ajv-formats does, and few others. The standards differ from it both ways:
/// it allows a space in a `date-time`, and demands a dot in the host of an `email`.
fn pattern(format: &str) -> Option<String> {
    const DAY: &str = r"(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31";
    const LEAP_YEAR: &str = r"\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00";
    // A leap second ends a day in UTC, which is at one of three minutes in the other zones.
    const TIME: &str = r"(?:[01]\d|2[0-3]):(?:[0-5]\d:[0-5]\d|(?:29|44|59):60)(?:\.\d+)?";
    const ZONE: &str = r"(?:[Zz]|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)";
    const LABEL: &str = "[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?";
    const ATOM: &str = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+";
    const URI_PART: &str = r"[A-Za-z0-9._~:/?#\[\]@!$&'()*+,;=-]|%[0-9A-Fa-f]{2}";
    const HEX: &str = "[0-9A-Fa-f]";
    let date = format!(r"(?:\d{{4}}-(?:{DAY})|(?:{LEAP_YEAR})-02-29)");
    Some(match format {
        "time" => format!("{TIME}{ZONE}"),
        "iso-time" => format!("{TIME}{ZONE}?"),
        "date-time" => format!(r"{date}[Tt\s]{TIME}{ZONE}"),
        "iso-date-time" => format!(r"{date}[Tt\s]{TIME}{ZONE}?"),
        "duration" => r"P(?:\d+[YMWD])+|P(?:\d+[YMD])*T(?:\d+[HMS])+".to_owned(),
        "email" => format!(r"{ATOM}(?:\.{ATOM})*@{LABEL}(?:\.{LABEL})+"),
        "hostname" => format!(r"{LABEL}(?:\.{LABEL})*\.?"),
        "uri" => format!("[A-Za-z][A-Za-z0-9+.-]*:(?:{URI_PART})*"),
        "uri-reference" => format!("(?:{URI_PART}|\")*"),
        "url" => r"[A-Za-z]{3,5}://\S+\.\S+".to_owned(),
        "uuid" => {
            format!("(?:[A-Za-z]{{3}}:[A-Za-z]{{4}}:)?{HEX}{{8}}(?:-{HEX}{{4}}){{3}}-{HEX}{{12}}")
        }
        "byte" => r"[A-Za-z0-9+/]*=?=?|[\s\S]*[\r\n][\s\S]*".to_owned(),
        _ => return None,
    })
}
