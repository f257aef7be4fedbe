//! What a reviewer sees: accepted breaks, sizes, Markdown and annotations.

use crate::against::commit;
use crate::settings::{server, serving};
use crate::{list, tool};
use serde_json::{Value, json};
use tooldef_test_support::{Run, Sandbox};

fn diff(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(format!("diff old.json new.json {flags}").split_whitespace())
}

/// The entries that a report offers to paste.
pub fn offered(run: &Run) -> String {
    let blocks = run
        .stdout
        .split("\n\n")
        .filter(|block| block.starts_with("[["));
    blocks.map(|block| format!("{block}\n")).collect()
}

#[test]
fn the_printed_entries_accept_their_breaks_and_no_others() {
    for file in ["tooldef.toml", "Cargo.toml"] {
        let sandbox = Sandbox::new();
        let start = if file == "Cargo.toml" {
            "[workspace.metadata.tooldef]\n"
        } else {
            ""
        };
        sandbox.write(file, start);
        sandbox.write_json("old.json", &list(&["a", "odd \"'\\\n\u{202e}é", "kept"]));
        let mut new = list(&["a", "kept"]);
        new["tools"][0]["inputSchema"]["properties"]["id"]["type"] = json!("integer");
        sandbox.write_json("new.json", &new);
        let entries =
            offered(&diff(&sandbox, "").exits(1)).replace("TODO: why this is meant", "Agreed.");
        sandbox.write(file, format!("{start}{entries}"));
        for format in ["text", "json", "github", "markdown"] {
            let run = diff(&sandbox, &format!("--format {format}")).exits(0);
            run.says("Agreed").never_says("unused").never_says("[[");
        }

        new["tools"].as_array_mut().unwrap().pop();
        sandbox.write_json("new.json", &new);
        let run = diff(&sandbox, "").exits(1);
        assert_eq!(offered(&run).matches("tool = ").count(), 1, "{run}");
        run.says("tool = \"kept\"\npointer = \"\"");

        sandbox.write_json("old.json", &new);
        diff(&sandbox, "").exits(0).says("unused `accept` entry");
    }
}

#[test]
fn an_entry_must_say_where_and_why() {
    let sandbox = Sandbox::new();
    let cases = [
        (
            "[[accept]]\ntool = 'a'\npointer = ''\nreason = ' '",
            "needs a `reason`",
        ),
        ("[[accept]]\ntool = 'a'\nreason = 'r'", "needs a `pointer`"),
        (
            "[[accept]]\ntool = 'a'\npointer = 'name'\nreason = 'r'",
            "must be a JSON pointer",
        ),
        ("[[accept]]\ntol = 'a'", "did you mean `tool`"),
        ("accept = ['a']", "each written `[[accept]]`"),
        ("budget.list-bytes = '10 KB'", "must be a whole number"),
        (
            "<<<<<<< a\ndir = 'a'\n=======\n>>>>>>> b",
            "merge conflict at line 1",
        ),
    ];
    sandbox.write_json("old.json", &list(&["a"]));
    sandbox.write_json("new.json", &list(&["a"]));
    for (settings, cause) in cases {
        sandbox.write("tooldef.toml", settings);
        sandbox.run(["check", "new.json"]).exits(2).says(cause);
        // Their `clients` decide what is breaking, so there is no verdict without them.
        diff(&sandbox, "").exits(2).says(cause);
    }
}

#[test]
#[ignore = "needs Git"]
fn check_accepts_a_break_in_one_server_and_can_deny_what_needs_a_review() {
    let sandbox = Sandbox::new();
    let against =
        |flags: &str| sandbox.run(format!("check --against HEAD {flags}").split_whitespace());
    let tables = server(&sandbox, "one", &["a", "b"]) + &server(&sandbox, "two", &["a", "b"]);
    sandbox.write("tooldef.toml", &tables);
    sandbox.run(["snapshot"]).exits(0);
    commit(&sandbox);

    server(&sandbox, "one", &["a"]);
    sandbox.write(
        "tooldef.toml",
        tables + &offered(&against("").exits(1)).replace("TODO: why this is meant", "Agreed."),
    );
    against("").exits(0).says("accepted");
    sandbox
        .run(["check"])
        .exits(1)
        .says("differ from their snapshot");
    server(&sandbox, "two", &["a"]);
    against("").exits(1).says("server = \"two\"");

    let mut reworded = tool("a");
    reworded["description"] = json!("Reworded.");
    serving(&sandbox, "two", json!([reworded, tool("b")]));
    against("").exits(0);
    against("--deny-review")
        .exits(1)
        .says("a change needs a review");
}

#[test]
fn sizes_are_shown_and_a_budget_fails_check() {
    let sandbox = Sandbox::new();
    let tools = json!([tool("a"), tool("longer")]);
    let [whole, small, large] = [&tools, &tools[0], &tools[1]].map(|json| json.to_string().len());
    let table = serving(&sandbox, "one", tools);
    let check = |general: String, own: String| {
        sandbox.write("tooldef.toml", format!("{general}\n{table}{own}"));
        sandbox.run(["snapshot"]).exits(0);
        sandbox.run(["check", "--no-lint"])
    };
    let shown = format!("size: {whole} bytes; largest: `longer` {large}, `a` {small}");
    let limit = |key: &str, bytes: usize| format!("budget.{key}-bytes = {bytes}");
    check(limit("list", whole), limit("tool", large))
        .exits(0)
        .says(&shown);
    check(limit("list", 1), limit("list", whole)).exits(0);
    check(limit("list", whole - 1), String::new())
        .exits(1)
        .says("over budget: `one` has");
    check(limit("tool", small), String::new())
        .exits(1)
        .says("`longer` of `one`")
        .never_says("`a` of");
    sandbox.run(["lint"]).exits(0).says(&shown);
    let report = sandbox.run(["check", "--format", "json"]).exits(1).json();
    assert_eq!(
        report["sizes"][0]["largest"][0],
        json!({"tool": "longer", "bytes": large})
    );
}

#[test]
fn a_long_report_fits_in_a_comment_and_in_the_annotations_of_a_step() {
    let sandbox = Sandbox::new();
    sandbox.write_json("t.json", &list(&["a"]));
    sandbox.run(["snapshot", "t.json"]).exits(0);
    let faulty = |number| {
        let properties = json!({format!("@team [x](y) {number}"): {"type": "text"}});
        json!({"name": format!("t{number}"), "inputSchema": {"type": "object", "properties": properties}})
    };
    sandbox.write_json("t.json", &(0..600).map(faulty).collect::<Value>());
    for command in ["lint", "check"] {
        let page = sandbox
            .run([command, "t.json", "--verbose", "--format", "markdown"])
            .exits(1)
            .stdout;
        assert!(page.len() < 65_000 && page.contains("This report is cut"));
        assert_eq!(
            page.matches("<details>").count(),
            page.matches("</details>").count()
        );
        for event in pulldown_cmark::Parser::new(&page) {
            assert!(!matches!(event, pulldown_cmark::Event::Text(text) if text.contains('@')));
        }

        let log = sandbox
            .run([command, "t.json", "--format", "github"])
            .exits(1);
        assert_eq!(
            log.stdout
                .lines()
                .filter(|line| line.starts_with("::error"))
                .count(),
            10
        );
        let log = log.says("more errors are in this step's log").says("t599");
        assert_eq!(
            log.stdout.contains("::error title=tooldef::check failed"),
            command == "check"
        );
    }
}
