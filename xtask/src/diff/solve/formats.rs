//! The string formats that validators may enforce. Any other format only describes.

pub(crate) struct Format {
    pub(crate) name: &'static str,
    pub(super) example: &'static str,
    /// A pattern for strings in the format, to make one of when the example does not fit.
    pub(super) guide: &'static str,
}

const HOST: &str = r"^[a-z][a-z0-9]*(\.[a-z][a-z0-9]*)*$";
const EMAIL: &str = r"^[a-z0-9]+@([a-z][a-z0-9]*\.)+[a-z]{2,}$";
const URI: &str = r"^[a-z]+://[a-z0-9]+([.-][a-z0-9]+)*(/[A-Za-z0-9._~-]*)*$";
const PATH: &str = r"^[A-Za-z0-9._/-]*$";

const FORMATS: [(&str, &str, &str); 19] = [
    (
        "date",
        "2020-01-01",
        r"^[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])$",
    ),
    (
        "time",
        "12:00:00Z",
        r"^([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]0\d:00)$",
    ),
    (
        "date-time",
        "2020-01-01T12:00:00Z",
        r"^[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]0\d:00)$",
    ),
    ("duration", "P1D", r"^P(\d+[YMWD]|T\d+[HMS])$"),
    ("email", "a@example.com", EMAIL),
    ("idn-email", "a@example.com", EMAIL),
    ("hostname", "example.com", HOST),
    ("idn-hostname", "example.com", HOST),
    (
        "ipv4",
        "192.0.2.1",
        r"^((1?[1-9]|10|1\d\d|0)\.){3}(1?[1-9]|10|1\d\d|0)$",
    ),
    ("ipv6", "2001:db8::1", r"^([0-9a-f]{1,4}:){7}[0-9a-f]{1,4}$"),
    ("uri", "https://example.com/", URI),
    ("iri", "https://example.com/", URI),
    ("uri-reference", "https://example.com/", PATH),
    ("iri-reference", "https://example.com/", PATH),
    ("uri-template", "https://example.com/", PATH),
    (
        "uuid",
        "00000000-0000-4000-8000-000000000000",
        r"^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$",
    ),
    ("json-pointer", "/a", r"^(/[a-z0-9]*)*$"),
    ("relative-json-pointer", "0/a", r"^\d(/[a-z0-9]*)*$"),
    ("regex", "a", PATH),
];

pub(crate) fn find(name: &str) -> Option<Format> {
    let (name, example, guide) = FORMATS.into_iter().find(|format| format.0 == name)?;
    Some(Format {
        name,
        example,
        guide,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn each_example_is_in_its_format() {
        for (name, example, _) in super::FORMATS {
            let options = jsonschema::options().should_validate_formats(true);
            let validator = options.build(&json!({"format": name})).unwrap();
            assert!(validator.is_valid(&json!(example)), "{name}");
        }
    }
}
