//! Decides the remedies of one round: those for the outermost findings, or first those that clear the way to them.

use super::choose::{self, Site};
use super::references::Definitions;
use super::remedy::Remedy;
use super::{encode, loosen, marks, parts, shrink, simple, unions};
use crate::rules::{Finding, Mend};
use crate::schema::document::{Document, Graph, ROOT, elements};
use crate::schema::walk::{Judges, Slot};
use crate::schema::{pointer, read};
use serde_json::Value;
use std::collections::{BTreeMap, HashSet};

/// The remedies for one place, in the order that they are made. Each has the finding that it answers, unless it only
/// clears the way.
pub(super) type Tasks = BTreeMap<Remedy, Option<Finding>>;

/// The tasks for each node of a document.
type Remedies = BTreeMap<usize, Tasks>;

pub(super) struct Planner<'a> {
    document: Document<'a>,
    definitions: &'a Definitions,
    /// Whether the definitions are gone from the schema, so that a reference which is left leads nowhere.
    is_inlined: bool,
    /// The edges from each schema to those that apply it, or hold it.
    users: Graph,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        document: Document<'a>,
        definitions: &'a Definitions,
        is_inlined: bool,
    ) -> Self {
        Self {
            users: document.applied().reversed(),
            document,
            definitions,
            is_inlined,
        }
    }

    /// The tasks of the next round, each after its pointer. No two places are one within the other. With none, the
    /// schema is adapted.
    pub(super) fn round(&self, findings: Vec<Finding>) -> Vec<(String, Tasks)> {
        let mut remedies = self.answer(findings);
        if remedies.is_empty() {
            remedies = self.for_ambiguous_unions();
        }
        if remedies.is_empty() {
            remedies = self.for_absent_properties();
        }
        if remedies.values().any(|it| it.contains_key(&Remedy::Inline)) {
            return vec![(String::new(), [(Remedy::Inline, None)].into())];
        }
        self.keep_due(&mut remedies);
        let mut obstacles = self.for_obstacles(&remedies);
        if !obstacles.is_empty() {
            // A definition waits for the schemas that use it.
            let is_in_place = |index: &usize| !self.pointer(*index).starts_with("/$defs/");
            if obstacles.keys().any(is_in_place) {
                obstacles.retain(|index, _| is_in_place(index));
            }
            self.keep_due(&mut obstacles);
            remedies = obstacles;
        }
        let place = |(index, tasks)| (self.pointer(index), tasks);
        remedies.into_iter().map(place).collect()
    }

    fn pointer(&self, index: usize) -> String {
        self.document.local_pointer(&self.document.nodes[index])
    }

    fn add(
        &self,
        remedies: &mut Remedies,
        index: usize,
        mut remedy: Remedy,
        cause: Option<Finding>,
    ) {
        let schema = self.document.nodes[index].schema;
        if remedy.copies_targets() && index != ROOT && parts::would_unroll(schema, self.definitions)
        {
            remedy = Remedy::AsText;
        }
        let tasks = remedies.entry(index).or_default();
        tasks.entry(remedy).or_insert(cause);
    }

    fn answer(&self, findings: Vec<Finding>) -> Remedies {
        let (mut remedies, mut refused_names) = (Remedies::new(), Vec::new());
        for finding in findings {
            let (Mend::Always(edit) | Mend::IfRefused(edit)) = finding.rule.mend else {
                continue;
            };
            let (mut index, site) = self.locate(&finding);
            let mut remedy = choose::remedy(edit, &site);
            if remedy == Remedy::AsText && index == ROOT {
                for (index, remedy) in shrink::choose(&self.document, finding.rule) {
                    self.add(&mut remedies, index, remedy, Some(finding.clone()));
                }
                continue;
            }
            if remedy == Remedy::AsText && site.schema.get(marks::ABSENT).is_some() {
                // The form for absence nests too deep, so the object that needs it goes.
                index = self.object_around(index);
            }
            if let Some(union) = self.union_of_impossible(index) {
                (index, remedy) = (union, Remedy::DropImpossible);
            }
            match remedy {
                Remedy::Inline if self.is_inlined => {}
                Remedy::Rename(names) => refused_names.extend(names),
                remedy => self.add(&mut remedies, index, remedy, Some(finding)),
            }
        }
        if !refused_names.is_empty() {
            refused_names.dedup();
            self.add(&mut remedies, ROOT, Remedy::Rename(refused_names), None);
        }
        for index in self
            .document
            .find(|node| self.is_inlined && node.has("$ref"))
        {
            let remedy = match index {
                ROOT => Remedy::MergeParts,
                _ => Remedy::AsText,
            };
            self.add(&mut remedies, index, remedy, None);
        }
        remedies
    }

    /// The nearest schema above a node that has `properties`.
    fn object_around(&self, index: usize) -> usize {
        match self.document.nodes[index].parent {
            Some((parent, step)) if step.keyword == "properties" => parent,
            Some((parent, _)) => self.object_around(parent),
            None => ROOT,
        }
    }

    /// The union that has this node as a branch which no value fits, beside others that some value may.
    fn union_of_impossible(&self, index: usize) -> Option<usize> {
        let node = &self.document.nodes[index];
        let (union, step) = node.parent?;
        let branches = elements(&self.document.nodes[union].schema["anyOf"]);
        let is_idle = step.keyword == "anyOf" && loosen::is_impossible(node.schema);
        (is_idle && !branches.iter().all(loosen::is_impossible)).then_some(union)
    }

    /// The schema that `finding` is about.
    fn locate(&self, finding: &Finding) -> (usize, Site<'a>) {
        let whole = &finding.pointer[1 + self.document.side.field().len()..];
        let (mut index, mut below) = self.document.around(whole);
        if let Some((parent, step)) = self.document.nodes[index].parent
            && below.is_empty()
            && choose::is_about_the_parent(finding.rule, step)
        {
            index = parent;
            below.push(step.keyword.to_owned());
            if let Slot::Name(name) = step.slot {
                below.push(name.to_owned());
            }
        }
        let site = Site {
            schema: self.document.nodes[index].schema,
            is_root: index == ROOT,
            keyword: below.first().cloned(),
            member: below.get(1).cloned(),
        };
        (index, site)
    }

    fn follow(&self, schema: &'a Value) -> Option<&'a Value> {
        pointer::resolve(self.document.root().schema, schema["$ref"].as_str()?)
    }

    fn for_ambiguous_unions(&self) -> Remedies {
        let encoded = self.document.find(|node| marks::is_encoded(node.schema));
        let holds_encoded = self.users.reached_from(encoded);
        let matters = |option: &Value| holds_encoded[self.document.index_of(option)];
        let mut remedies = Remedies::new();
        for index in (0..holds_encoded.len()).filter(|index| holds_encoded[*index]) {
            let branches = elements(&self.document.nodes[index].schema["anyOf"]);
            if !unions::are_distinct(branches, &|schema| self.follow(schema), &matters) {
                self.add(&mut remedies, index, Remedy::AsText, None);
            }
        }
        remedies
    }

    /// For the properties that are required on the wire only, and cannot yet say that they are absent.
    fn for_absent_properties(&self) -> Remedies {
        let mut remedies = Remedies::new();
        for node in &self.document.nodes {
            let keeps_null: HashSet<_> = read::strings(&node.schema[marks::KEEPS_NULL]).collect();
            for name in read::strings(&node.schema[marks::OPTIONAL]) {
                let Some(property) = node.schema["properties"].get(name) else {
                    continue;
                };
                let (is_done, remedy) = match keeps_null.contains(name) {
                    true => (encode::can_be_omitted(property), Remedy::AllowOmission),
                    false => (self.plainly_allows_null(property), Remedy::AllowNull),
                };
                if !is_done {
                    let index = self.document.index_of(property);
                    self.add(&mut remedies, index, remedy, None);
                }
            }
        }
        remedies
    }

    fn plainly_allows_null(&self, property: &'a Value) -> bool {
        let options = unions::options(property, &|schema| self.follow(schema));
        let allows_null = |option: &&Value| {
            simple::is_simple(option) && unions::admits_at_a_glance(option, &Value::Null)
        };
        simple::is_simple(property) && options.iter().any(allows_null)
    }

    /// For the schemas that would refuse a valid value once `remedies` have been made inside them.
    fn for_obstacles(&self, remedies: &Remedies) -> Remedies {
        let places = |is_counted: fn(&Remedy) -> bool| {
            let counted = remedies
                .iter()
                .filter(move |(_, it)| it.keys().any(is_counted));
            counted.map(|(index, _)| *index)
        };
        let holds_change = self.users.reached_from(places(|_| true));
        let holds_wire_change = self.users.reached_from(places(Remedy::changes_the_wire));
        let mut obstacles = Remedies::new();
        let mut must_be_simple: Vec<_> = places(Remedy::changes_members).collect();
        for (index, node) in self.document.nodes.iter().enumerate() {
            if matches!(node.target, Some(Ok(target)) if holds_wire_change[target]) {
                must_be_simple.push(index);
            }
            // It reads what its neighbours evaluate, which a remedy may drop.
            if holds_change[index] && node.has("unevaluatedProperties") {
                must_be_simple.push(index);
            }
            let Some((parent, step)) = node
                .parent
                .filter(|(_, step)| holds_change[index] && step.judges != Judges::Nothing)
            else {
                continue;
            };
            let drop = Remedy::Drop(step.keyword.to_owned());
            match step.keyword {
                // Under these, a looser schema can refuse more.
                "not" | "if" | "contains" => self.add(&mut obstacles, parent, drop, None),
                "propertyNames" | "contentSchema" | "additionalItems"
                    if holds_wire_change[index] =>
                {
                    self.add(&mut obstacles, parent, drop, None);
                }
                _ if holds_wire_change[index] => must_be_simple.push(parent),
                "oneOf" => self.add(&mut obstacles, parent, Remedy::RelaxOneOf, None),
                _ => {}
            }
        }
        for index in must_be_simple {
            if !simple::is_simple(self.document.nodes[index].schema) {
                self.add(&mut obstacles, index, Remedy::Simplify, None);
            }
        }
        obstacles
    }

    /// Keeps what one round makes: at the outermost places, the remedies up to the first that reshapes the place.
    fn keep_due(&self, remedies: &mut Remedies) {
        let mut is_covered = vec![false; self.document.nodes.len()];
        for (index, node) in self.document.nodes.iter().enumerate() {
            is_covered[index] = node
                .parent
                .is_some_and(|(parent, _)| is_covered[parent] || remedies.contains_key(&parent));
        }
        remedies.retain(|index, _| !is_covered[*index]);
        for tasks in remedies.values_mut() {
            if let Some(last) = tasks.keys().find(|remedy| remedy.reshapes()).cloned() {
                tasks.retain(|remedy, _| *remedy <= last);
            }
        }
    }
}
