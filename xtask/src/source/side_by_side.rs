//! Reads a host's servers at the same time, as the host does.

use super::{Readings, ToolList};
use crate::error::Error;
use crate::mcp::lock;
use crate::output::{self, Tone, count, paint, safe};
use crate::settings::Server;
use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::sync::Mutex;

/// The servers that run at one time. More would slow each other towards their timeouts.
const AT_ONCE: usize = 16;

/// The outcomes are in the order of `servers`. A terminal is told of each as it comes.
pub(super) fn read(
    servers: &[&Server],
    read_one: impl Fn(&Server) -> Result<ToolList, Error> + Sync,
) -> Readings {
    let (total, waiting) = (servers.len(), Mutex::new(servers.iter().enumerate()));
    let outcomes = Mutex::new(BTreeMap::new());
    let next = || lock(&waiting).next();
    let work = || {
        while let Some((index, server)) = next() {
            let (name, outcome) = (&server.name, read_one(server));
            let result = match &outcome {
                Ok(list) => count(list.tools.len(), "tool"),
                Err(_) => "failed".to_owned(),
            };
            let mut outcomes = lock(&outcomes);
            outcomes.insert(index, (name.clone(), outcome));
            progress(&format!("[{}/{total}] {name}: {result}", outcomes.len()));
        }
    };
    progress(&format!("starting {}", count(total, "server")));
    std::thread::scope(|scope| {
        for _ in 0..total.min(AT_ONCE) {
            scope.spawn(work);
        }
    });
    let mut readings = Readings::default();
    for (name, outcome) in std::mem::take(&mut *lock(&outcomes)).into_values() {
        readings.add(name, outcome);
    }
    readings
}

fn progress(line: &str) {
    if std::io::stderr().is_terminal() {
        output::eprint(&format!("{}\n", paint(Tone::Quiet, &safe(line))));
    }
}
