use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    #[schemars(extend("x-ref" = "A"))]
    a: String,
    #[schemars(extend("$comment" = "b"))]
    b: String,
    #[schemars(extend("x-definitions" = {}))]
    c: String,
    #[schemars(extend("minLength" = 1))]
    d: String,
    #[schemars(extend("items" = {"type": "string"}))]
    e: Vec<String>,
    #[schemars(extend("maxItems" = 1))]
    f: Vec<String>,
    #[schemars(extend("minItems" = 1))]
    g: Vec<String>,
    #[schemars(extend("uniqueItems" = true))]
    h: Vec<String>,
    #[schemars(extend("x-nullable" = true))]
    i: Option<String>,
    #[schemars(extend("exclusiveMinimum" = 0))]
    j: f64,
}

serve!(Args);
