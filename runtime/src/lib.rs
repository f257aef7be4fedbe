//! MCP tool definitions that clients can call.

mod call;
pub mod convert;
pub mod patch;
mod rules;
mod schema;
pub mod testing;

mod shared {
    tooldef_macros::shared_rules!();
}

/// What generated code and the `tooldef` program need. None of it is public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::schema::{pointer, walk};
    pub use crate::shared::{names, pattern};

    pub mod rules {
        #[allow(unused_imports)]
        pub use crate::rules::*;
    }
}
