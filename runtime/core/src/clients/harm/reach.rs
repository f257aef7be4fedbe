//! The part of a schema that a client reads. A fault anywhere else does it no harm.

use super::{Finding, Findings, Harm, Subschema};
use crate::schema::document::{Document, Node, ROOT};
use crate::schema::walk::Step;
use serde_json::Value;

/// The nodes of a document that a client reads.
pub(crate) struct Reach<'a> {
    document: &'a Document<'a>,
    is_read: Vec<bool>,
}

impl<'a> Reach<'a> {
    /// All that is reached by references, and by the steps that the client `enters` from a node.
    pub(crate) fn new(
        document: &'a Document<'a>,
        enters: impl Fn(&Node<'a>, Step<'a>) -> bool,
    ) -> Self {
        let edges = document.edges(|parent, step, _| enters(&document.nodes[parent], step));
        let is_read = edges.reached_from([ROOT]);
        Self { document, is_read }
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = Subschema<'a>> {
        Subschema::all(self.document).filter(|node| self.is_read[node.index])
    }

    /// Whether the client reads `schema`, which is one of the document's.
    pub(crate) fn has(&self, schema: &Value) -> bool {
        self.is_read[self.document.index_of(schema)]
    }

    /// Takes back the harms that lie out of the client's reach, among those that `depend_on_it`.
    pub(crate) fn spare(
        &self,
        found: &mut Findings<'_>,
        depend_on_it: impl Fn(&Finding, &Harm) -> bool,
    ) {
        let root = self.document.pointer(self.document.root());
        // What lies outside the schema, such as the tool's name, is read.
        let is_unread = |pointer: &str| {
            let inside = pointer.strip_prefix(&root);
            inside.is_some_and(|inside| !self.is_read[self.document.around(inside).0])
        };
        found.take_back(|finding, harm| depend_on_it(finding, harm) && is_unread(&finding.pointer));
    }
}
