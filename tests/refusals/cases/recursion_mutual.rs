use tooldef_tests::prelude::*;

#[derive(Portable, Deserialize, JsonSchema)]
struct Folder {
    items: Page<Item>,
}

#[derive(Portable, Deserialize, JsonSchema)]
struct Page<T> {
    rows: Vec<T>,
}

type Boxed = Box<Folder>;

#[derive(Portable, Deserialize, JsonSchema)]
enum Item {
    File(String),
    Folder(Boxed),
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Args {
    root: Folder,
}

serve!(Args);
