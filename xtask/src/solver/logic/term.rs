//! Terms: statements about one JSON value. Equal statements are one term, so what did not change cancels out.

use bigdecimal::BigDecimal;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::ops::Not;
use std::rc::Rc;

/// A statement in [`Terms`], or its negation: twice its index, plus one if it is negated. The default is `TRUE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(usize);

impl Term {
    pub(crate) const TRUE: Self = Self(0);
    pub(crate) const FALSE: Self = Self(1);

    pub(crate) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// This term if `keep`, and otherwise its negation.
    pub(crate) fn signed(self, keep: bool) -> Self {
        if keep { self } else { !self }
    }
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A JSON type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ValueKind {
    String,
    Number,
    Boolean,
    Object,
    Array,
    Null,
}

impl ValueKind {
    /// In the order in which they make the plainest examples.
    pub(crate) const ALL: [Self; 6] = [
        Self::String,
        Self::Number,
        Self::Boolean,
        Self::Object,
        Self::Array,
        Self::Null,
    ];

    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::String(_) => Self::String,
            Value::Number(_) => Self::Number,
            Value::Bool(_) => Self::Boolean,
            Value::Object(_) => Self::Object,
            Value::Array(_) => Self::Array,
            Value::Null => Self::Null,
        }
    }

    /// The kind of the value with this [`canonical`] text.
    pub(crate) fn of_text(text: &str) -> Self {
        match text.as_bytes().first() {
            Some(b'"') => Self::String,
            Some(b't' | b'f') => Self::Boolean,
            Some(b'{') => Self::Object,
            Some(b'[') => Self::Array,
            Some(b'n') => Self::Null,
            _ => Self::Number,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Object => "object",
            Self::Array => "array",
            Self::Null => "null",
        }
    }
}

/// Why a question has no sure answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub(crate) enum Doubt {
    #[error("it breaks only where `format` is enforced")]
    Format,
    #[error("it breaks where `format` is not enforced")]
    FormatIgnored,
    #[error("validators disagree on `{0}` here")]
    Disputed(&'static str),
    #[error("a pattern uses syntax that cannot be compared")]
    Pattern,
    #[error("a pattern reached its limit on size or work")]
    PatternLimit,
    #[error("a reference cannot be followed")]
    Reference,
    #[error("the schema is not valid in its dialect")]
    Invalid,
    #[error("the dialect is unknown")]
    Dialect,
    #[error("`multipleOf` cannot be compared beside integers beyond 64 bits")]
    WideMultiple,
    #[error("the comparison reached its limit on work or depth")]
    Limit,
    #[error("neither a witness nor a proof was found")]
    Search,
}

/// A step from a value to some of its parts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ValueStep {
    Member(Rc<str>),
    /// To each member whose name fits.
    Members(Term),
    Item(usize),
    /// To each item from this index on.
    ItemsFrom(usize),
}

impl ValueStep {
    /// Every part that this step reaches fits `term`.
    pub(crate) fn every(&self, terms: &mut Terms, term: Term) -> Term {
        terms.add(Form::Every(self.clone(), term))
    }

    /// Some part that this step reaches fits `term`.
    pub(crate) fn some(&self, terms: &mut Terms, term: Term) -> Term {
        !self.every(terms, !term)
    }
}

/// What a term says. Like keywords, the forms from `Above` on hold for every value of another kind than theirs.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    All(Vec<Term>),
    /// Stands for another term that is defined later, so that a recursive schema can refer to itself.
    Link(usize),
    /// Something that is not understood, and is equal only to what has the same text.
    Opaque(String, Doubt),
    Is(ValueKind),
    /// The value has one of these [`canonical`] texts.
    Values(BTreeSet<String>),
    Above {
        bound: BigDecimal,
        strictly: bool,
    },
    MultipleOf(BigDecimal),
    /// A string, an array or an object has at least this many characters, items or members.
    MinSize(ValueKind, u64),
    Pattern(String),
    Format(&'static str),
    /// At least this many items fit.
    Count(u64, Term),
    Unique,
    /// Every part that the step reaches fits. It may reach none.
    Every(ValueStep, Term),
}

impl Form {
    /// The one kind of value that this can refuse.
    pub(crate) fn subject(&self) -> Option<ValueKind> {
        match self {
            Self::All(_) | Self::Link(_) | Self::Opaque(..) | Self::Is(_) | Self::Values(_) => None,
            Self::Above { .. } | Self::MultipleOf(_) => Some(ValueKind::Number),
            Self::MinSize(kind, _) => Some(*kind),
            Self::Pattern(_) | Self::Format(_) => Some(ValueKind::String),
            Self::Count(..) | Self::Unique => Some(ValueKind::Array),
            Self::Every(ValueStep::Item(_) | ValueStep::ItemsFrom(_), _) => Some(ValueKind::Array),
            Self::Every(ValueStep::Member(_) | ValueStep::Members(_), _) => Some(ValueKind::Object),
        }
    }
}

/// A text that two values share exactly when JSON Schema calls them equal.
pub(crate) fn canonical(value: &Value) -> String {
    jsonschema::canonical::json::to_string(value).unwrap_or_else(|_| value.to_string())
}

/// A number as it is written, for which `0.1` is a tenth and 2^63 is not its neighbour.
pub(crate) fn decimal(value: &Value) -> Option<BigDecimal> {
    value.as_number()?.to_string().parse().ok()
}

/// All terms of one comparison.
pub(crate) struct Terms {
    forms: Vec<Rc<Form>>,
    known: HashMap<Rc<Form>, Term>,
    links: Vec<Term>,
    pub(super) narrowed: HashMap<(Term, ValueKind), Term>,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            forms: vec![Rc::new(Form::All(Vec::new()))],
            known: HashMap::new(),
            links: Vec::new(),
            narrowed: HashMap::new(),
        }
    }
}

impl Terms {
    pub(crate) fn len(&self) -> usize {
        self.forms.len()
    }

    /// What `term` says, or denies if it is not positive.
    pub(crate) fn form(&self, term: Term) -> Rc<Form> {
        self.forms[term.0 / 2].clone()
    }

    pub(crate) fn add(&mut self, form: Form) -> Term {
        match &form {
            Form::Values(values) if values.is_empty() => return Term::FALSE,
            Form::MinSize(_, 0)
            | Form::Count(0, _)
            | Form::Every(_, Term::TRUE)
            | Form::Every(ValueStep::Members(Term::FALSE), _) => return Term::TRUE,
            _ => {}
        }
        let next = Term(self.forms.len() * 2);
        *self.known.entry(Rc::new(form)).or_insert_with_key(|form| {
            self.forms.push(form.clone());
            next
        })
    }

    pub(crate) fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        let mut terms: Vec<_> = terms.into_iter().collect();
        self.merge_values(&mut terms, true);
        self.merge_values(&mut terms, false);
        terms.retain(|term| *term != Term::TRUE);
        terms.sort_unstable();
        terms.dedup();
        match terms[..] {
            [] => Term::TRUE,
            [Term::FALSE, ..] => Term::FALSE,
            [only] => only,
            _ if terms.windows(2).any(|pair| pair[0] == !pair[1]) => Term::FALSE,
            _ => self.add(Form::All(terms)),
        }
    }

    pub(crate) fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        !self.all(terms.into_iter().map(Term::not))
    }

    /// Makes one set of the allowed, or of the excluded, values: a union of a thousand constants is then one term.
    fn merge_values(&mut self, terms: &mut Vec<Term>, allowed: bool) {
        let set = |term: &Term| match &*self.forms[term.0 / 2] {
            Form::Values(values) if term.is_positive() == allowed => Some(values),
            _ => None,
        };
        let mut sets: Vec<_> = terms.iter().filter_map(set).collect();
        sets.sort_by_key(|set| set.len());
        let [first, _, ..] = sets[..] else {
            return;
        };
        let merged = if allowed {
            let in_all = |value: &&String| sets[1..].iter().all(|set| set.contains(*value));
            first.iter().filter(in_all).cloned().collect()
        } else {
            sets.iter().copied().flatten().cloned().collect()
        };
        terms.retain(|term| set(term).is_none());
        terms.push(self.add(Form::Values(merged)).signed(allowed));
    }

    /// A term whose meaning [`Terms::define`] gives later.
    pub(crate) fn link(&mut self) -> Term {
        self.links.push(Term::TRUE);
        self.add(Form::Link(self.links.len() - 1))
    }

    pub(crate) fn define(&mut self, link: Term, meaning: Term) {
        if let Form::Link(index) = *self.form(link) {
            self.links[index] = meaning;
        }
    }

    pub(crate) fn follow(&self, link: usize) -> Term {
        self.links[link]
    }

    /// Something not understood that is equal to nothing else.
    pub(crate) fn unknown(&mut self, doubt: Doubt) -> Term {
        self.add(Form::Opaque(self.len().to_string(), doubt))
    }

    pub(crate) fn is(&mut self, kind: ValueKind) -> Term {
        self.add(Form::Is(kind))
    }

    /// A number has no fraction.
    pub(crate) fn whole(&mut self) -> Term {
        self.add(Form::MultipleOf(1.into()))
    }

    pub(crate) fn values<'a>(&mut self, values: impl IntoIterator<Item = &'a Value>) -> Term {
        self.add(Form::Values(values.into_iter().map(canonical).collect()))
    }

    /// The value is one of these strings.
    pub(crate) fn names<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Term {
        let texts = names.into_iter().map(|name| canonical(&name.into()));
        self.add(Form::Values(texts.collect()))
    }

    /// A value of this kind fits `term`; any other is fine.
    pub(crate) fn when(&mut self, kind: ValueKind, term: Term) -> Term {
        let is = self.is(kind);
        self.any([!is, term])
    }

    /// The value is an object with a member `name` that fits `term`.
    pub(crate) fn has(&mut self, name: &str, term: Term) -> Term {
        ValueStep::Member(name.into()).some(self, term)
    }
}
