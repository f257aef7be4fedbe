//! Calls the tools of a live server and gathers what clients would refuse in the results: `tooldef test` and
//! `tooldef call`.
//!
//! | Module | Job |
//! |---|---|
//! | `select` | Which tools may be called |
//! | `plan`, `learn`, `shrink`, `attempt` | Their arguments: made from the schema, taken from other results, and made smaller |
//! | `run`, `caller` | The order of the calls, and each call |
//! | `compare` | The same calls on two servers |
//! | `record`, `setup`, `report` | What the calls have shown, and how to repeat it |

mod attempt;
mod caller;
mod compare;
mod learn;
mod plan;
mod record;
mod report;
mod run;
mod select;
mod setup;
mod shrink;
mod wording;

pub(crate) use caller::{AFTERMATH, Caller};
pub(crate) use plan::input_checker;
pub(crate) use record::{ServerTrial, ToolTrial};
pub(crate) use report::{TrialReport, dry_run};
pub(crate) use run::Run;
pub(crate) use select::{Selection, SelectionArgs};
pub(crate) use setup::Setup;
