//! A call in process, from parsed arguments to the bytes of the result, beside the same call on stock rmcp.

use divan::Bencher;
use rmcp::ServerHandler;
use rmcp::model::CallToolRequestParams;
use tooldef_tests::workload::{self, Caller, SIZES};

fn main() {
    divan::main();
}

fn bench(bencher: Bencher, server: impl ServerHandler, size: &str) {
    let rows = SIZES
        .iter()
        .find(|(name, _)| *name == size)
        .expect("a known size")
        .1;
    let parameters: CallToolRequestParams =
        serde_json::from_value(workload::parameters(rows)).expect("valid parameters");
    let caller = Caller::new(server);
    bencher
        .with_inputs(|| parameters.clone())
        .bench_local_values(|parameters| caller.call(parameters));
}

#[divan::bench(args = SIZES.map(|(size, _)| size), min_time = 1)]
fn stock(bencher: Bencher, size: &str) {
    bench(bencher, workload::stock::server(), size);
}

#[divan::bench(args = SIZES.map(|(size, _)| size), min_time = 1)]
fn tooldef(bencher: Bencher, size: &str) {
    bench(bencher, workload::derived::server(), size);
}
