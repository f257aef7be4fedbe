//! What the benchmarks build, and the cost of building a server: in a project of its own, with Cargo's default profiles.

use crate::{compare, medians, report, seconds, servers};
use serde_json::json;
use std::path::PathBuf;
use std::process::Command;
use tooldef_test_support::programs::{cargo, root};
use tooldef_test_support::projects::{Project, readme_dependencies, succeed};
use tooldef_tests::wire::Wire;

/// The `tooldef` program, as `cargo install` builds it.
pub fn tooldef() -> PathBuf {
    let folder = root().join("target/program");
    let mut install = cargo();
    install
        .args(["install", "--locked", "--path", "xtask", "--root"])
        .arg(&folder);
    succeed(install.env("CARGO_TARGET_DIR", &folder).current_dir(root()));
    folder.join("bin/tooldef")
}

/// The README's dependencies, but for tooldef.
pub fn without_tooldef() -> String {
    let all = readme_dependencies("");
    let others = all.lines().filter(|line| !line.starts_with("tooldef"));
    others.map(|line| format!("{line}\n")).collect()
}

/// The sources of two programs, from those of a server on stock rmcp and on tooldef, which each have a `fn server()`.
fn with_main([stock, derived]: [String; 2]) -> [String; 2] {
    let main = |serve: &str| {
        format!(
            "\n#[tokio::main]\nasync fn main() -> Result<(), Box<dyn std::error::Error>> {{\n{serve};\nOk(())\n}}\n"
        )
    };
    // These pipes are rmcp's fastest stdio, and the ones that `serve_stdio` uses.
    let serve_stock = "rmcp::ServiceExt::serve(server(), rmcp::transport::io::stdio_pipes()).await?.waiting().await?";
    [
        stock + &main(serve_stock),
        derived + &main("server().serve_stdio().await?"),
    ]
}

/// The same stdio server on stock rmcp and on tooldef, each with no dependency that it could do without.
fn projects(name: &str, servers: [String; 2]) -> [Project; 2] {
    let [stock, derived] = with_main(servers);
    let mut ours = readme_dependencies(&format!("path = {:?}", root().join("runtime")));
    let rmcp = "rmcp = { version = \"3.17\", features = [\"transport-io\"] }\n";
    if derived.contains("use rmcp") {
        ours += rmcp;
    }
    [
        Project::new(
            &format!("stock-{name}"),
            &(without_tooldef() + rmcp),
            &stock,
        ),
        Project::new(&format!("derived-{name}"), &ours, &derived),
    ]
}

/// The least that checking can add to a build: the validator's crates, and one validator of text.
fn with_validator_alone(stock: &Project) -> Project {
    let dependencies = r#"
        jsonschema = { version = "0.66", default-features = false, features = ["json-text"] }
        rmcp = { version = "3.17", features = ["transport-io"] }"#;
    let validator = "#[used] static CHECK: fn() -> bool = || \
        jsonschema::options_for::<jsonschema::json::JsonText>().build(&true.into()).is_ok();";
    let source = main_of(stock) + validator;
    Project::new("floor-one", &(without_tooldef() + dependencies), &source)
}

fn main_of(project: &Project) -> String {
    std::fs::read_to_string(project.path().join("src/main.rs")).expect("the source")
}

pub fn clean() {
    let sources = [
        include_str!("../../src/workload/stock.rs"),
        include_str!("../../src/workload/derived.rs"),
    ];
    let [stock, derived] = projects("one", sources.map(str::to_owned));
    let floor = with_validator_alone(&stock);
    let mut projects = [stock, derived, floor];
    for project in &projects {
        project.cargo(&["fetch"]);
    }
    let times = medians(projects.len(), 3, |side| {
        let target = tempfile::tempdir().expect("a temporary folder");
        projects[side].target = target.path().to_owned();
        seconds(|| projects[side].cargo(&["build"]))
    });
    let what = "Clean debug build of a one-tool server";
    report(what, "s", times[0], times[1]);
    report("The same on rmcp and jsonschema", "s", times[0], times[2]);
}

/// 100 tools, each with a struct of arguments and a result that holds a shared type: as rmcp's methods, as structs,
/// and as the same methods with the import changed.
fn hundred_tools() -> [String; 3] {
    let each = |template: &str| {
        (0..100)
            .map(|number| template.replace('§', &number.to_string()))
            .collect::<String>()
    };
    let types = |tool: &str, portable: &str| {
        format!(
            "use schemars::JsonSchema;\nuse serde::{{Deserialize, Serialize}};\n#[derive({portable} Serialize, JsonSchema)]\nstruct Row {{ id: u32, name: String }}\n"
        ) + &each(&format!(
            "/// Finds rows.\n#[derive({tool} Deserialize, JsonSchema)]\nstruct Find§ {{\n/// What to find.\nquery: String, limit: Option<u32>, exact: bool }}\n\
                 #[derive({portable} Serialize, JsonSchema)]\nstruct Found§ {{ query: String, exact: bool, next: Option<u32>, rows: Vec<Row> }}\n"
        ))
    };
    let result = "Found§ { query: it.query, exact: it.exact, next: it.limit, rows: Vec::new() }";
    let methods = each(&format!(
        "/// Finds rows.\n#[tool]\nasync fn find§(&self, Parameters(it): Parameters<Find§>) -> Json<Found§> {{ Json({result}) }}\n"
    ));
    let handlers = each(&format!(
        "impl Handler for Find§ {{ type Output = Found§;\nasync fn call(self, _: &(), _: CallContext) -> Result<Found§, ToolError> {{ let it = self; Ok({result}) }} }}\n"
    ));
    [
        format!(
            "use rmcp::{{Json, ServerHandler, tool, tool_handler, tool_router, handler::server::{{tool::ToolRouter, wrapper::Parameters}}}};\n{}\
             struct Stock {{ router: ToolRouter<Self> }}\n#[tool_router]\nimpl Stock {{\n{methods}}}\n\
             #[tool_handler(router = self.router)]\nimpl ServerHandler for Stock {{}}\nfn server() -> Stock {{ Stock {{ router: Stock::tool_router() }} }}",
            types("", "")
        ),
        format!(
            "use tooldef::prelude::*;\n{}{handlers}fn server() -> Server<()> {{ Server::new((), tools![{}]) }}",
            types("Tool,", "Portable,"),
            each("Find§, ")
        ),
        format!(
            "use rmcp::{{Json, handler::server::wrapper::Parameters}};\nuse tooldef::{{Portable, Server, tool_router}};\n{}\
             struct Moved;\n#[tool_router]\nimpl Moved {{\n{methods}}}\nfn server() -> Server<Moved> {{ Server::new(Moved, Moved::tools()) }}",
            types("Portable,", "Portable,")
        ),
    ]
}

pub fn check() {
    let [stock, structs, methods] = hundred_tools();
    check_against("structs", [stock.clone(), structs]);
    check_against("methods", [stock, methods]);
}

fn check_against(form: &str, sources: [String; 2]) {
    let projects = projects(form, sources);
    for project in &projects {
        project.cargo(&["check"]);
    }
    let sources = projects.each_ref().map(main_of);
    compare(
        &format!("`cargo check` after touching a crate of 100 tools, as {form}"),
        "ms",
        11,
        |side| {
            projects[side].write("src/main.rs", &sources[side]);
            1e3 * seconds(|| projects[side].cargo(&["check"]))
        },
    );
}

pub fn start() {
    let [stock, derived, _] = hundred_tools();
    let programs = servers::pair("hundred", with_main([stock, derived]));
    let what = "Processor time of a 100-tool server, from its start to its first list";
    compare(what, "ms", 21, |side| {
        let mut wire = Wire::start(&mut Command::new(&programs[side]), "2025-11-25");
        let listed = wire.request("tools/list", json!({}))["result"]["tools"].take();
        assert_eq!(listed.as_array().map(Vec::len), Some(100));
        servers::processor_time(wire.id()) / 1e3
    });
}
