//! Noticing that an operation has come back to an object that it is already working on.

use crate::{Id, R, Value, context, interrupt};

type Key = (Id, Value, Value);

/// Most nesting is shallow, where a search is quicker than hashing.
const MOST_LISTED: usize = 16;

#[derive(Default)]
pub(crate) struct InProgress {
    outer: Vec<Key>,
    inner: foldhash::HashSet<Key>,
}

impl InProgress {
    /// False if the key is there already.
    fn enter(&mut self, key: Key) -> bool {
        if self.outer.contains(&key) {
            return false;
        } else if self.outer.len() == MOST_LISTED {
            return self.inner.insert(key);
        }
        self.outer.push(key);
        true
    }

    /// `key` must be the last to have entered.
    fn leave(&mut self, key: Key) {
        if self.inner.is_empty() { _ = self.outer.pop() } else { _ = self.inner.remove(&key) }
    }
}

/// Runs `body`, telling it whether this fiber is already inside `operation` on the same pair of objects.
pub fn guard_recursion<T>(operation: Id, object: Value, other: Value, body: impl FnOnce(bool) -> R<T>) -> R<T> {
    interrupt::poll_in_built_in()?;
    let (context, key) = (context::current(), (operation, object, other));
    if !context.edit().in_progress.enter(key) {
        return body(true);
    }
    let result = body(false);
    context.edit().in_progress.leave(key);
    result
}
