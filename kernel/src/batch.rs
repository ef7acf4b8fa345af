//! How many events share a sync.

use std::time::{Duration, Instant};

/// Long enough to make a sync's cost small, and short enough that nobody notices the wait.
const LONGEST: Duration = Duration::from_millis(5);

/// The events that a host applies before it syncs and releases their effects. It takes only those
/// that are already waiting.
#[derive(Clone, Copy, Debug)]
pub struct Batch(Option<Instant>);

impl Batch {
    /// A batch that starts now. Unless syncs are `shared`, one event fills it.
    pub fn begin(shared: bool) -> Batch {
        Batch(shared.then(Instant::now))
    }

    /// Whether the effects so far have waited long enough.
    pub fn is_full(self) -> bool {
        self.0.is_none_or(|start| start.elapsed() >= LONGEST)
    }
}
