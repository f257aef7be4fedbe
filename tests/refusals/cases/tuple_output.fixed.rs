use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Locate;

impl Handler for Locate {
    type Output = [f64; 2];

    async fn call(self, _: &(), _: CallContext) -> Result<Self::Output, ToolError> {
        Ok(Default::default())
    }
}

pub fn main() {
    Server::new((), tools![Locate]).definitions().unwrap();
}
