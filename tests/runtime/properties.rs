//! Seeded properties over every shape. The judges are validators built from the advertised schemas alone.

use crate::kit::*;
use jsonschema::{Draft, Validator};
use tooldef_tests::generate::Generator;
use tooldef_tests::shapes;

const ROUNDS: usize = 120;

fn judge(schema: &Value, draft: Draft) -> Validator {
    let mut schema = schema.clone();
    schema.as_object_mut().unwrap().shift_remove("$schema");
    jsonschema::options()
        .with_draft(draft)
        .should_validate_formats(false)
        .build(&schema)
        .unwrap()
}

/// The name, input schema and output schema of each shape's tool.
fn mirrors() -> Vec<(String, Value, Value)> {
    let tools = shapes::server()
        .definitions()
        .unwrap()
        .into_iter()
        .take(shapes::samples().len());
    tools
        .map(|tool| {
            (
                tool.name.to_string(),
                json!(tool.input_schema),
                json!(tool.output_schema),
            )
        })
        .collect()
}

#[track_caller]
fn assert_fits(result: &CallToolResult, output: &Validator) {
    let structured = success(result);
    assert!(output.is_valid(structured), "{structured}");
    assert_eq!(
        serde_json::from_str::<Value>(texts(result)[0]).unwrap(),
        *structured
    );
}

#[tokio::test]
async fn an_input_that_fits_the_schema_deserialises() {
    for strict in [false, true] {
        let server = shapes::server().strict_arguments(strict);
        let mut generator = Generator::new(1, 0.0);
        for (name, input, output) in mirrors() {
            let (fits, output) = (
                judge(&input, Draft::Draft202012),
                judge(&output, Draft::Draft202012),
            );
            let mut tried = 0;
            for arguments in (0..ROUNDS)
                .map(|_| generator.near(&input))
                .filter(|arguments| fits.is_valid(arguments))
            {
                tried += 1;
                let result = server.call(&name, arguments.clone()).await.unwrap();
                match (name.as_str(), result.is_error) {
                    ("parsed", Some(true)) => {
                        drop(failure(&result, &["did not run", "\n- /value/"]))
                    }
                    ("flat_option", Some(true)) => drop(failure(&result, &["is required because"])),
                    (_, Some(true)) => panic!("{name} refused {arguments}: {:?}", texts(&result)),
                    _ => assert_fits(&result, &output),
                }
            }
            assert!(tried > ROUNDS / 2, "{name}: only {tried} values fit");
        }
    }
}

#[tokio::test]
async fn without_tolerance_an_input_that_breaks_the_schema_never_runs() {
    let server = shapes::server().strict_arguments(true);
    let mut generator = Generator::new(2, 0.15);
    for (name, input, _) in mirrors() {
        let fits = judge(&input, Draft::Draft202012);
        for arguments in (0..ROUNDS)
            .map(|_| generator.near(&input))
            .filter(Value::is_object)
        {
            let tolerant = shapes::server()
                .call(&name, arguments.clone())
                .await
                .unwrap();
            assert!(
                !texts(&tolerant)[0].contains("panicked"),
                "{name} {arguments}"
            );
            if !fits.is_valid(&arguments) {
                failure(
                    &server.call(&name, arguments).await.unwrap(),
                    &["did not run", "\n- /"],
                );
            }
        }
    }
}

#[tokio::test]
async fn a_serialised_value_fits_its_schema_or_gives_the_named_error() {
    let server = shapes::emitters();
    let mut generator = Generator::new(3, 0.03);
    let mut refused = 0;
    for ((name, input, output), (_, sample)) in mirrors().into_iter().zip(shapes::samples()) {
        let output = judge(&output, Draft::Draft202012);
        let mut sent = 0;
        for value in (0..ROUNDS * 2)
            .filter_map(|_| generator.near(&input).get("value").cloned())
            .chain([sample])
        {
            // Here serde reads the value unaided, and it takes no `5.0` for an integer.
            let json = value
                .to_string()
                .replace(".0,", ",")
                .replace(".0}", "}")
                .replace(".0]", "]");
            let result = server.call(&name, json!({ "json": json })).await.unwrap();
            if result.is_error == Some(false) {
                sent += 1;
                assert_fits(&result, &output);
            } else if !texts(&result)[0].starts_with("unreadable") {
                refused += 1;
                failure(&result, &["ran, so any effects have happened", "\n- /"]);
            }
        }
        assert!(sent > 0, "{name}");
    }
    assert!(refused > 10, "{refused}");
}

#[test]
fn both_dialects_give_every_value_the_same_verdict() {
    let mut generator = Generator::new(4, 0.08);
    let mut verdicts = [0, 0];
    for (name, input, output) in mirrors() {
        for schema in [input, output] {
            let (old, new) = (
                judge(&schema, Draft::Draft7),
                judge(&schema, Draft::Draft202012),
            );
            for value in (0..ROUNDS).map(|_| generator.near(&schema)) {
                assert_eq!(
                    old.is_valid(&value),
                    new.is_valid(&value),
                    "{name}: {value}"
                );
                verdicts[usize::from(new.is_valid(&value))] += 1;
            }
        }
    }
    assert!(verdicts.iter().all(|count| *count > 500), "{verdicts:?}");
}
