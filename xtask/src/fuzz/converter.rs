//! The converter, and what reads its result: lint, adapting and diff.

use crate::diff;
use serde_json::{Value, json};
use std::slice;
use tooldef_core::adapt::Adapter;
use tooldef_core::convert::{Options, Status, convert_tool};
use tooldef_core::rules::{self, Client};

/// Takes a JSON array: a schema, and then any values to try as its arguments.
pub fn converter(input: &[u8]) {
    let Ok(values) = serde_json::from_slice::<Vec<Value>>(input) else {
        return;
    };
    let Some((schema, arguments)) = values.split_first() else {
        return;
    };
    let original = json!({"name": "a", "inputSchema": schema});
    rules::check_tool(&original, Client::KNOWN);

    let mut converted = original.clone();
    let outcome = convert_tool(&mut converted, &Options::default());
    if outcome.status == Status::Failed {
        assert_eq!(converted, original, "a failed conversion changes nothing");
        return;
    }
    let mut again = converted.clone();
    convert_tool(&mut again, &Options::default());
    assert_eq!(again, converted, "a second conversion changes nothing");

    diff::compare(
        slice::from_ref(&original),
        slice::from_ref(&converted),
        Client::DEFAULT,
    );
    // One client for each input keeps the runs short.
    let client = Client::KNOWN[input.len() % Client::KNOWN.len()];
    if let Ok(adapted) = Adapter::new(&[client]).unwrap().adapt(&converted) {
        for arguments in arguments {
            // A refusal is as good as a mapping here.
            let _ = adapted.mapping.restore(&mut arguments.clone(), None);
        }
    }
}
