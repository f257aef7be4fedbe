//! Methods as tools: what the code that `#[tool_router]` generates calls.
//!
//! A [`Method`] is an entry of a [`Tools`] list like a derived tool's, with the same definition, checks and call. Only
//! the two ends differ: `parts` gives it its parameters, and `returns` sends what it returns.
#![allow(missing_docs, reason = "only generated code sees these items")]

mod parts;
mod returns;

pub use crate::shape::{Link, Refusal, check_parameter};
pub use futures_util::future::BoxFuture;
pub use parts::{OtherPart, Part, Parts};
pub use returns::{AsOutput, AsRmcp, NotAFuture, NotAResult, OtherFailure, Returns};

use crate::definition::{Definition, DefinitionError, Details, Recipe, Source};
use crate::list::Run;
use crate::{Label, Portable, Tools};
use futures_util::FutureExt;
use parts::Taken;
use returns::{Sender, Split};
use rmcp::handler::server::tool::ToolRouter;
use rmcp::model::{JsonObject, Tool};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use std::any::Any;
use std::iter::repeat;
use std::sync::Arc;

/// A method of `S` that is a tool.
pub struct Method<S> {
    recipe: Recipe,
    run: Run<S>,
}

/// The arguments of a method that takes none.
#[derive(JsonSchema)]
#[schemars(extend("properties" = {}))]
struct NoArguments {}

impl Portable for NoArguments {}

/// Takes a method's parameters from a call, and starts it.
type Start<S, R> = for<'a> fn(&mut Parts<'a, S>) -> Taken<BoxFuture<'a, R>>;

/// Gives `start` its signature, and tells what the method returns, which `impl Trait` may keep from having a name.
pub fn starting<S, R>(start: Start<S, R>) -> (Start<S, R>, Returns<R>) {
    (start, Returns::new())
}

/// What a method says of its schemas.
pub struct Schemas<'a> {
    /// The arguments that each parameter declares.
    pub parts: &'a [Option<Source>],
    pub input: Option<Source>,
    pub output: Option<Source>,
}

impl<S: Send + Sync + 'static> Method<S> {
    /// `identity` is a closure, whose type tells this method from every other, and from itself in another instance of a
    /// generic block.
    pub fn new<R: 'static, T: 'static, E: 'static>(
        name: &'static str,
        identity: &dyn Any,
        describe: fn(&mut Details),
        schemas: Schemas<'_>,
        start: Start<S, R>,
        split: Split<R, T, E>,
        ((output, success), failure): ((Option<Source>, Sender<T>), Sender<E>),
    ) -> Self {
        let declared = schemas.parts.iter().flatten().next().copied();
        let recipe = Recipe {
            id: identity.type_id(),
            name,
            describe,
            input: (schemas.input.or(declared)).unwrap_or_else(Source::of::<NoArguments>),
            output: schemas.output.or(output),
        };
        let run: Run<S> = Arc::new(move |state, call| {
            let terms = call.terms();
            let started =
                Parts::new(state, call, declared.is_some()).and_then(|mut parts| start(&mut parts));
            match started {
                Ok(returned) => Box::pin(returned.map(move |returned| match split(returned) {
                    Ok(value) => success(value, &terms),
                    Err(error) => failure(error, &terms),
                })),
                Err(refusal) => Box::pin(std::future::ready(*refusal)),
            }
        });
        Self { recipe, run }
    }

    pub fn add_to(self, tools: &mut Tools<S>) {
        tools.push(self.recipe, self.run);
    }

    /// The definition, for rmcp's `NAME_tool_attr()`.
    #[track_caller]
    pub fn tool(self) -> Tool {
        let name = self.recipe.name;
        match Definition::get(self.recipe) {
            Ok(definition) => definition.advertise(Label::default(), false),
            Err(problems) => panic!("{}", DefinitionError::of(repeat(name).zip(problems))),
        }
    }
}

/// The source of `input_schema = ...` or `output_schema = ...`.
pub fn written(generate: fn(&mut SchemaGenerator) -> Schema) -> Option<Source> {
    Some(Source::new(Link::OPAQUE, generate))
}

/// A hand-written schema, without the label that rmcp's `schema_for_type` gives it.
pub fn unlabelled(schema: Arc<JsonObject>) -> Schema {
    let mut schema = Arc::unwrap_or_clone(schema);
    schema.shift_remove("$schema");
    schema.into()
}

/// rmcp's signature has no room for an error, so this panics where rmcp's own would on a schema that is no object's.
#[track_caller]
pub fn router<S: Send + Sync + 'static>(tools: Tools<S>) -> ToolRouter<S> {
    match tools.add_to(ToolRouter::new()) {
        Ok(router) => router,
        Err(error) => panic!("{error}"),
    }
}
