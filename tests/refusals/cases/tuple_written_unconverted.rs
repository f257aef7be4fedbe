use tooldef_tests::prelude::*;

#[derive(Portable, Serialize, Deserialize, JsonSchema)]
#[serde(from = "u8")]
struct Version(u8, u8);

impl From<u8> for Version {
    fn from(major: u8) -> Self {
        Self(major, 0)
    }
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    version: Version,
}

serve!(Args);
