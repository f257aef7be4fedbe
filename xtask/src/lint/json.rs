//! The report for programs. With several lists, each entry names its server.

use super::{Culprit, LintReport, Linted};
use crate::report::with_server;
use crate::size::ListSize;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

#[derive(Serialize)]
struct LintJson<'a> {
    #[serde(serialize_with = "findings")]
    findings: &'a LintReport<'a>,
    usable: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    culprits: Option<&'a [Culprit]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sizes: Vec<Value>,
}

impl LintReport<'_> {
    pub(crate) fn to_json(&self) -> impl Serialize {
        let (mut usable, mut sizes) = (Vec::new(), Vec::new());
        for linted in &self.lists {
            let total = linted.list.tools.len();
            for one in &linted.usable {
                let entry =
                    json!({"client": one.client.name(), "tools": one.tools, "total": total});
                usable.push(self.named(linted, entry));
            }
            if self.policy.verbose {
                sizes.push(ListSize::of(linted.list).to_json());
            }
        }
        LintJson {
            findings: self,
            usable,
            culprits: self.host.map(|_| self.culprits.as_slice()),
            sizes,
        }
    }

    fn named(&self, linted: &Linted<'_>, entry: Value) -> Value {
        with_server(
            entry,
            self.coverage.has_several.then_some(&linted.list.name),
        )
    }
}

/// Makes each finding's JSON only as it is written, since all of them together would double the memory of a run.
fn findings<S: Serializer>(report: &LintReport<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.lists.iter().flat_map(|linted| {
        let findings = linted.findings.iter();
        findings.map(move |finding| report.named(linted, finding.to_json()))
    }))
}
