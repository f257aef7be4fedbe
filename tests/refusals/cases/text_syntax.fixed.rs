use tooldef_tests::prelude::*;

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a}")]
struct Formatted {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a} {{")]
struct Unmatched {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a}")]
struct Dotted {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a}")]
struct Both {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a}")]
struct Omitted {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
enum Mixed {
    #[text("waiting")]
    Queued,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {}

serve!(Args);
