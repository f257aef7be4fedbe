//! What a new user does, from outside the checkout.

mod manual;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod patch;
mod repository;
#[cfg(unix)]
mod tutorials;

use repository::Repository;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tooldef_test_support::programs::{cargo, program, root};
use tooldef_test_support::projects::{Project, readme_block, readme_dependencies, succeed};
use tooldef_tests::wire::Wire;

const CRATES: [&str; 4] = ["tooldef-core", "tooldef-macros", "tooldef", "tooldef-xtask"];

/// The tests that build the program share a target folder, where one would replace the program that another packs.
fn take_turn() -> MutexGuard<'static, ()> {
    static BUILDING: Mutex<()> = Mutex::new(());
    BUILDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Builds the README's server, installs the program with `install`, and uses both.
fn try_out(project: &Project, install: &[&str]) {
    let _turn = take_turn();
    project.cargo(&["build"]);
    let server = project.program("debug");
    let mut wire = Wire::start(&mut Command::new(&server), "2025-11-25");
    assert_eq!(wire.greeting["serverInfo"]["version"], "1.2.3");
    assert_eq!(
        wire.call("get_weather", json!({"city": "Oslo"}))["content"][0]["text"],
        "Oslo: 21.5 °C"
    );

    project.cargo(&[&["install", "--debug", "--root", "installed"], install].concat());
    for command in ["snapshot", "check"] {
        succeed(
            Command::new(project.path().join("installed/bin/tooldef"))
                .args([command, "--"])
                .arg(&server)
                .current_dir(project.path()),
        );
    }
    assert!(
        project
            .path()
            .join("tool-snapshots/get_weather.json")
            .is_file()
    );
}

#[test]
fn the_readme_s_demo_prints_what_the_readme_shows() {
    assert!(readme_block("sh").contains("cargo run --bin demo"));
    let printed = succeed(&mut Command::new(program("demo")));
    assert!(printed.contains(readme_block("text")), "{printed}");
}

#[test]
fn the_readme_s_commands_work() {
    let folder = tempfile::tempdir().unwrap();
    let server = text(program("echo-server"));
    let run = |words: &[&str]| {
        succeed(
            Command::new(program("tooldef"))
                .args(words)
                .current_dir(&folder),
        )
    };
    for name in ["old.json", "new.json"] {
        std::fs::write(folder.path().join(name), run(&["migrate", "--", server])).unwrap();
    }
    let host = json!({"mcpServers": {"echo": {"command": server}}});
    std::fs::write(folder.path().join("mcp.json"), host.to_string()).unwrap();
    let spans = include_str!("../../README.md").split('`');
    let commands: Vec<_> = spans
        .filter_map(|span| span.strip_prefix("tooldef "))
        .collect();
    assert!(!commands.is_empty());
    for command in commands {
        let words = command.split(' ').filter(|word| *word != "server.js");
        let is_server = |word| ["node", "./old-server"].contains(&word);
        let words = words.map(|word| if is_server(word) { server } else { word });
        run(&words.collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "builds another project, and needs Git"]
fn it_installs_from_a_git_url() {
    let repository = Repository::new();
    let url = repository.url();
    let project = Project::new(
        "from-git",
        &readme_dependencies(&format!("git = \"{url}\"")),
        readme_block("rust"),
    );
    let install = manual::commands("With Cargo").replace("URL", url.as_str());
    let words: Vec<_> = install.split_whitespace().collect();
    try_out(&project, words.strip_prefix(&["cargo", "install"]).unwrap());
}

#[test]
#[ignore = "builds another project, and needs tar"]
fn it_installs_from_the_packaged_crates() {
    let target = root().join("target/projects");
    let turn = take_turn();
    // The archives are built below. Cargo's own check would take the core from its cache of an earlier packaging.
    succeed(
        cargo()
            .args(["package", "--allow-dirty", "--no-verify"])
            .args(CRATES.map(|name| format!("--package={name}")))
            .env("CARGO_TARGET_DIR", &target)
            .current_dir(root()),
    );
    drop(turn);

    let project = Project::new(
        "from-packages",
        &readme_dependencies("version = \"0.1\""),
        readme_block("rust"),
    );
    let unpacked = tempfile::tempdir().unwrap();
    let folder = |name: &str| {
        unpacked
            .path()
            .join(format!("{name}-{}", env!("CARGO_PKG_VERSION")))
    };
    for name in CRATES {
        let archive = target
            .join("package")
            .join(format!("{name}-{}.crate", env!("CARGO_PKG_VERSION")));
        succeed(
            Command::new("tar")
                .arg("-xmzf")
                .arg(archive)
                .current_dir(unpacked.path()),
        );
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            assert_eq!(
                std::fs::read(folder(name).join(file)).unwrap(),
                std::fs::read(root().join(file)).unwrap(),
                "{name}: {file}"
            );
        }
    }
    // The unpacked crates stand in for the registry.
    let mut patch = String::from("[patch.crates-io]\n");
    for name in ["tooldef-core", "tooldef-macros", "tooldef"] {
        patch += &format!("{name}.path = {:?}\n", folder(name));
    }
    project.write(".cargo/config.toml", &patch);
    let config = project.path().join(".cargo/config.toml");
    try_out(
        &project,
        &[
            "--config",
            text(&config),
            "--path",
            text(&folder("tooldef-xtask")),
        ],
    );
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The names of the crates that a package's build compiles, with its default features.
fn crates_of(package: &str) -> Vec<String> {
    let tree = succeed(
        cargo()
            .args(["tree", "--edges=normal,build", "--prefix=none", "--package"])
            .arg(package)
            .current_dir(root()),
    );
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    names.map(str::to_owned).collect()
}

#[test]
fn each_package_builds_only_what_it_uses() {
    let command_line = ["clap", "toml", "ureq", "reqwest", "rustls"];
    let serving = ["rmcp", "tokio", "schemars", "tooldef"];
    let optional = ["axum", "hyper"];
    for (package, wanted, unwanted) in [
        (
            "tooldef",
            "jsonschema",
            [&command_line[..], &optional].concat(),
        ),
        (
            "tooldef-xtask",
            "jsonschema",
            [&serving[..], &optional].concat(),
        ),
        (
            "tooldef-macros",
            "tooldef-core",
            vec!["jsonschema", "serde_json"],
        ),
    ] {
        let crates = crates_of(package);
        let has = |name: &str| crates.iter().any(|found| found == name);
        assert!(has(wanted), "{package} lacks {wanted}");
        for name in unwanted {
            assert!(!has(name), "{package} builds {name}");
        }
    }
}

/// With any freedom here, a user's older lock file or a later release gives two halves that do not compile together.
#[test]
fn the_validator_and_its_regex_crate_are_held_to_one_release() {
    let arguments = ["metadata", "--no-deps", "--format-version=1"];
    let metadata = succeed(cargo().args(arguments).current_dir(root()));
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let mut requirements = BTreeSet::new();
    for package in metadata["packages"].as_array().unwrap() {
        for dependency in package["dependencies"].as_array().unwrap() {
            if dependency["name"]
                .as_str()
                .unwrap()
                .starts_with("jsonschema")
            {
                requirements.insert(dependency["req"].as_str().unwrap());
            }
        }
    }
    assert_eq!(requirements.len(), 1, "{requirements:?}");
    assert!(requirements.first().unwrap().starts_with('='));
}
