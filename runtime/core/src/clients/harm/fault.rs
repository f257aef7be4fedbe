//! One breach of a rule as a check sees it, before the clients' facts have said whom it hurts.

use crate::schema::document::{Document, Node, ROOT};
use crate::schema::{Dialect, pointer, validity};
use serde_json::Value;
use std::ops::Deref;

/// A node together with its document, so that a check can point at it.
#[derive(Clone, Copy)]
pub(crate) struct Subschema<'a> {
    pub(crate) document: &'a Document<'a>,
    pub(crate) index: usize,
}

impl<'a> Subschema<'a> {
    pub(crate) fn new(document: &'a Document<'a>, index: usize) -> Self {
        Self { document, index }
    }

    /// Every schema of `document`, parents first.
    pub(crate) fn all(document: &'a Document<'a>) -> impl Iterator<Item = Self> {
        (0..document.nodes.len()).map(|index| Self::new(document, index))
    }

    pub(crate) fn is_root(self) -> bool {
        self.index == ROOT
    }

    /// A fault in the schema as a whole.
    pub(crate) fn fault(self) -> Fault<'a> {
        Fault {
            node: Some(self),
            schema: self.schema,
            ..Fault::at("")
        }
    }

    /// A fault in one of its keywords.
    pub(crate) fn fault_in(self, keyword: &'a str) -> Fault<'a> {
        let value = self.schema.get(keyword);
        Fault {
            keyword,
            value,
            text: value.and_then(Value::as_str).unwrap_or_default(),
            ..self.fault()
        }
    }
}

impl<'a> Deref for Subschema<'a> {
    type Target = Node<'a>;

    fn deref(&self) -> &Node<'a> {
        &self.document.nodes[self.index]
    }
}

/// What a client's conditions may ask about a breach.
#[derive(Clone, Copy)]
pub(crate) struct Fault<'a> {
    pub(crate) node: Option<Subschema<'a>>,
    /// The schema that has the fault, or null.
    pub(crate) schema: &'a Value,
    /// Its keyword at fault, or empty.
    pub(crate) keyword: &'a str,
    /// The pointer on from that keyword, or the whole pointer of a fault that is in no schema.
    pub(crate) path: &'a str,
    /// The value at fault, unless it is missing.
    pub(crate) value: Option<&'a Value>,
    /// The name, or the keyword's text, at fault.
    pub(crate) text: &'a str,
    /// The size, for a rule about a limit.
    pub(crate) count: Option<usize>,
    /// The length of what a host puts in front of a tool's name.
    pub(crate) prefix: usize,
    /// It is of the lesser kind that its rule knows, such as a name that is listed twice.
    pub(crate) is_mild: bool,
    /// The advice, where it is not the rule's general one.
    pub(crate) fix: Option<&'a str>,
}

impl<'a> Fault<'a> {
    /// A fault at `pointer`, which need be in no schema.
    pub(crate) fn at(pointer: &'a str) -> Self {
        Self {
            node: None,
            schema: &Value::Null,
            keyword: "",
            path: pointer,
            value: None,
            text: "",
            count: None,
            prefix: 0,
            is_mild: false,
            fix: None,
        }
    }

    pub(crate) fn with_text(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    pub(crate) fn with_count(self, count: usize) -> Self {
        let count = Some(count);
        Self { count, ..self }
    }

    pub(crate) fn with_fix(self, fix: impl Into<Option<&'a str>>) -> Self {
        let fix = fix.into();
        Self { fix, ..self }
    }

    pub(crate) fn mild_if(self, is_mild: bool) -> Self {
        Self { is_mild, ..self }
    }

    /// The JSON pointer inside the tool.
    pub(super) fn pointer(&self) -> String {
        match self.node {
            None => self.path.to_owned(),
            Some(node) if self.keyword.is_empty() => node.document.pointer(&node),
            Some(node) => pointer::join(&node.document.pointer(&node), self.keyword) + self.path,
        }
    }

    /// The value at fault, or null.
    pub(crate) fn value(&self) -> &'a Value {
        self.value.unwrap_or(&Value::Null)
    }

    /// Whether the value is there, and is null.
    pub(crate) fn is_null(&self) -> bool {
        self.value.is_some_and(Value::is_null)
    }

    /// Whether the schema at fault has `keyword`.
    pub(crate) fn has(&self, keyword: &str) -> bool {
        self.schema.get(keyword).is_some()
    }

    pub(crate) fn is_at_root(&self) -> bool {
        self.node.is_some_and(Subschema::is_root)
    }

    pub(crate) fn is_in_top_property(&self) -> bool {
        self.node.is_some_and(|node| node.is_top_property())
    }

    /// The dialect of the label, if it is one that can be converted.
    pub(crate) fn dialect(&self) -> Option<Dialect> {
        self.node.and_then(|node| node.document.dialect)
    }

    /// Whether a value that 2020-12 refuses is valid in the older draft that the label names.
    pub(crate) fn is_valid_as_labelled(&self) -> bool {
        let value = &self.schema[self.keyword];
        match self.dialect() {
            Some(Dialect::Draft2020_12) => false,
            Some(old) if self.keyword.starts_with("exclusiveM") => {
                value.is_boolean() && old == Dialect::Draft04
            }
            Some(_) => validity::is_valid_in_old_drafts(self.keyword, value),
            None => self.keyword == "items" && value.is_array(),
        }
    }

    /// Whether an invalid value stops a reader that has a typed field for its keyword. Such a reader takes null for
    /// absent, and does not mind a repeated name.
    pub(crate) fn stops_a_typed_reader(&self) -> bool {
        !self.schema[self.keyword].is_null() && !self.is_mild
    }
}
