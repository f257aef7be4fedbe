//! Checks a type's whole shape before schemars inlines it: its size, and the refusals that generic code can hide.

use super::Problem;
use crate::convert::Side;
use crate::shape::{Body, Link, Refusal, Shape, check_field};
use std::collections::HashSet;

/// The most fields that one schema may have once its nested types are inlined.
pub(super) const MAX_FIELDS: usize = 100_000;

/// Whether a type in the shape has opted in to recursion.
pub(super) fn survey(root: Link, side: Side) -> Result<bool, Problem> {
    let mut survey = Survey {
        side,
        path: Vec::new(),
        checked: HashSet::new(),
        fields: 0,
        recursive: false,
    };
    survey.visit(root)?;
    Ok(survey.recursive)
}

struct Survey {
    side: Side,
    /// The types being inlined, and whether each is marked recursive.
    path: Vec<(u64, bool)>,
    checked: HashSet<u64>,
    fields: usize,
    recursive: bool,
}

impl Survey {
    fn visit(&mut self, link: Link) -> Result<(), Problem> {
        let link = link.force();
        let named = match link.shape() {
            Shape::Option(inner) | Shape::List(inner) | Shape::Map { value: inner, .. } => {
                return self.visit(*inner);
            }
            Shape::Named(named) => named,
            _ => return Ok(()),
        };
        self.recursive |= named.recursive;
        if let Some(start) = self.path.iter().position(|(id, _)| *id == link.id()) {
            return match self.path[start..].iter().any(|(_, recursive)| *recursive) {
                true => Ok(()),
                false => Err(Problem::new(
                    "",
                    format!("`{}` contains itself", named.name),
                    crate::shared::advice::RECURSION,
                )),
            };
        }
        if self.checked.insert(link.id()) {
            let mut indices = (0..).take_while(|index| named.field(*index).is_some());
            if let Some(refusal) = indices.find_map(|index| check_field(link, index)) {
                return Err(refusal.into());
            }
        }

        let fields: Vec<_> = match (named.converted(self.side), named.body) {
            (Some(wire), _) => vec![wire],
            (None, Body::Opaque) => Vec::new(),
            (None, Body::Fields(fields)) => fields.list.iter().collect(),
            (None, Body::Enum(_, variants)) => variants
                .iter()
                .flat_map(|variant| variant.fields.list)
                .collect(),
        };
        self.fields += fields.len();
        if self.fields > MAX_FIELDS {
            return Err(Problem::new(
                "",
                format!(
                    "with its nested types inlined, the schema has more than {MAX_FIELDS} fields, which no client can use"
                ),
                "split the tool, or give the deepest fields a smaller type",
            ));
        }
        self.path.push((link.id(), named.recursive));
        for field in fields {
            if field.names.on(self.side).is_some() {
                self.visit(field.link)?;
            }
        }
        self.path.pop();
        Ok(())
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let (what, fix) = refusal
            .as_str()
            .split_once('\n')
            .unwrap_or((refusal.as_str(), ""));
        Self::new("", what, fix)
    }
}
