use tooldef_tests::prelude::*;

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a:.1}")]
struct Formatted {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a} {")]
struct Unmatched {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a.b}")]
struct Dotted {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a}", markdown)]
struct Both {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text("{a}", omit(a))]
struct Omitted {
    a: f64,
}

#[derive(Portable, Serialize, JsonSchema)]
#[text(markdown)]
enum Mixed {
    #[text("waiting")]
    Queued,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {}

serve!(Args);
