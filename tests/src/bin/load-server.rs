//! A server whose calls wait, panic and report progress on demand.

use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::watch;
use tooldef::prelude::*;

#[derive(Default)]
struct Counts {
    waiting: u32,
    cancelled: u32,
    gate_is_open: bool,
}

type State = watch::Sender<Counts>;

#[derive(Portable, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Progress,
    Panic,
    Hold,
    HoldAndPanic,
    UntilCancelled,
    OpenGate,
}

#[derive(Tool, Deserialize, JsonSchema)]
struct Work {
    mode: Mode,
}

impl Handler<State> for Work {
    type Output = ();

    async fn call(self, state: &State, context: CallContext) -> Result<(), ToolError> {
        match self.mode {
            Mode::Progress => context.progress_with_message(1.0, Some(2.0), "half").await,
            Mode::Panic => panic!("as asked"),
            Mode::Hold | Mode::HoldAndPanic => {
                state.send_modify(|counts| counts.waiting += 1);
                state
                    .subscribe()
                    .wait_for(|counts| counts.gate_is_open)
                    .await?;
                assert!(matches!(self.mode, Mode::Hold), "as asked");
            }
            Mode::UntilCancelled => {
                state.send_modify(|counts| counts.waiting += 1);
                context.cancelled().await;
                state.send_modify(|counts| counts.cancelled += u32::from(context.is_cancelled()));
            }
            Mode::OpenGate => state.send_modify(|counts| counts.gate_is_open = true),
        }
        Ok(())
    }
}

/// Returns once this many calls have begun to wait, and this many have seen their cancellation.
#[derive(Tool, Deserialize, JsonSchema)]
struct AwaitCount {
    waiting: u32,
    cancelled: u32,
}

impl Handler<State> for AwaitCount {
    type Output = ();

    async fn call(self, state: &State, _: CallContext) -> Result<(), ToolError> {
        state
            .subscribe()
            .wait_for(|counts| (counts.waiting, counts.cancelled) == (self.waiting, self.cancelled))
            .await?;
        Ok(())
    }
}

#[tokio::main]
async fn main() -> Result<(), tooldef::ServeError> {
    Server::new(State::default(), tools![Work, AwaitCount])
        .serve_stdio()
        .await
}
