//! Lets the tasks in which rmcp sends results end together, and not one after each call.
//!
//! A call is a chain of five turns: rmcp's loop, the handler, the loop, the task that sends, and the loop once more, to
//! see that task end. tokio runs four such turns on one thread, and wakes another for a fifth. That wake is a seventh
//! of a small call's processor time. The result is written before its task waits here, so no client waits for it.

use tokio::sync::watch;
use tokio::task;

const SIZE: usize = 32;

/// The tasks that wait. Dropping it ends them.
#[derive(Default)]
pub(super) struct Batch(watch::Sender<()>);

impl Batch {
    /// Completes once the batch is full, or at once in the task that called this, which must go on to fill it.
    pub(super) fn join(&self) -> impl Future<Output = ()> + use<> {
        let (mut released, caller) = (self.0.subscribe(), task::try_id());
        if self.0.receiver_count() >= SIZE {
            self.0.send_replace(());
        }
        async move {
            if task::try_id() != caller {
                let _ = released.changed().await;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures_util::FutureExt;
    use tokio::task::JoinSet;

    #[tokio::test]
    async fn tasks_end_when_their_batch_is_full_or_dropped_and_the_caller_never_waits() {
        let (batch, mut tasks) = (Batch::default(), JoinSet::new());
        assert!(batch.join().now_or_never().is_some());
        for _ in 1..SIZE {
            tasks.spawn(batch.join());
        }
        task::yield_now().await;
        assert!(tasks.try_join_next().is_none());

        tasks.spawn(batch.join());
        assert_eq!(tasks.join_all().await.len(), SIZE);

        let last = tokio::spawn(batch.join());
        drop(batch);
        last.await.unwrap();
    }
}
