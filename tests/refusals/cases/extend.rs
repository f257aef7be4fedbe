use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[schemars(extend("$ref" = "#/$defs/A"))]
    a: String,
    #[schemars(extend("$schema" = "http://json-schema.org/draft-07/schema#"))]
    b: String,
    #[schemars(extend("definitions" = {}))]
    c: String,
    #[schemars(extend("dependencies" = {"a": ["b"]}))]
    d: String,
    #[schemars(extend("items" = [{"type": "string"}]))]
    e: Vec<String>,
    #[schemars(extend("additionalItems" = false))]
    f: Vec<String>,
    #[schemars(extend("prefixItems" = [{}]))]
    g: Vec<String>,
    #[schemars(extend("unevaluatedItems" = false))]
    h: Vec<String>,
    #[schemars(extend("nullable" = true))]
    i: Option<String>,
    #[schemars(extend("exclusiveMinimum" = true))]
    j: f64,
}

serve!(Args);
