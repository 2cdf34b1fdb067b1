//! The one copy of a target's changes. The page that is shown keeps it fresh, and hears of edits.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tinore_link::compare::BlockDifference;
use tinore_link::{Client, LinkError, Mirror, SharedChanges};

type Listener = Arc<dyn Fn(Vec<BlockDifference>) + Send + Sync>;

#[derive(Clone)]
pub struct Replica {
    pub changes: SharedChanges,
    mirror: Arc<Mutex<Mirror>>,
    listener: Arc<Mutex<Option<Listener>>>,
}

/// Where a step has left the copy.
#[derive(Clone, Copy)]
pub struct Standing {
    pub is_behind: bool,
    /// How many changes have been read, while the whole world is being read.
    pub progress: Option<u64>,
}

impl Default for Replica {
    fn default() -> Self {
        let mirror = Mirror::default();
        Self {
            changes: mirror.changes(),
            mirror: Arc::new(mirror.into()),
            listener: Arc::default(),
        }
    }
}

impl Replica {
    /// Whatever `changes` lacks after this call reaches the listener, as may some of what it has.
    pub fn listen(&self, listener: impl Fn(Vec<BlockDifference>) + Send + Sync + 'static) {
        *lock(&self.listener) = Some(Arc::new(listener));
    }

    pub fn stop_listening(&self) {
        *lock(&self.listener) = None;
    }

    /// Keeps steps from being taken. Not for the drawing thread: steps wait for the link.
    pub fn hold(&self) -> MutexGuard<'_, Mirror> {
        lock(&self.mirror)
    }

    /// Reads on, or looks for edits. `None` while the mirror is held.
    pub fn step(&self, client: &mut Client) -> Result<Option<Standing>, LinkError> {
        let Ok(mut mirror) = self.mirror.try_lock() else { return Ok(None) };
        let mut differences = Vec::new();
        let stepped = mirror.step(client, &mut differences);
        let listener = lock(&self.listener).clone();
        if let Some(listener) = listener.filter(|_| !differences.is_empty()) {
            listener(differences);
        }
        stepped?;
        Ok(Some(Standing { is_behind: mirror.is_behind(), progress: mirror.progress() }))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
