use tooldef_tests::prelude::*;

#[derive(Tool, Deserialize, JsonSchema)]
struct Find;

impl Handler for Find {
    type Output = ();

    async fn call(self, _: &(), _: CallContext) -> Result<(), ToolError> {
        Ok(())
    }
}

#[derive(Tool, Deserialize, JsonSchema)]
#[tool(name = "find")]
struct FindAll;

impl Handler for FindAll {
    type Output = ();

    async fn call(self, _: &(), _: CallContext) -> Result<(), ToolError> {
        Ok(())
    }
}

pub fn main() {
    Server::new((), tools![Find, FindAll]).definitions().unwrap();
}
