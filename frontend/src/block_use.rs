//! Which methods may use their blocks, for the warning that one is ignored.
//!
//! The text decides, since most methods are never compiled. A word in a comment only costs a warning.

use crate::Id;
use foldhash::HashSet;
use memchr::memmem::Finder;
use ruby_prism::DefNode;
use std::sync::{LazyLock, Mutex};

static USERS: LazyLock<Mutex<HashSet<Id>>> = LazyLock::new(Mutex::default);
static KEYWORDS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["yield", "super"].map(Finder::new));

/// Whether the method may use its block. If so, its name is remembered.
pub(crate) fn note(node: &DefNode, name: Id) -> bool {
    let takes_block = node.parameters().is_some_and(|list| {
        list.block().is_some() || list.keyword_rest().is_some_and(|rest| rest.as_forwarding_parameter_node().is_some())
    });
    let text = node.location().as_slice();
    let may_use = takes_block || KEYWORDS.iter().any(|keyword| keyword.find(text).is_some());
    if may_use && let Ok(mut users) = USERS.lock() {
        users.insert(name);
    }
    may_use
}

/// Whether any method of this name that has been parsed may use its block.
pub fn is_block_used_under(name: Id) -> bool {
    USERS.lock().is_ok_and(|users| users.contains(&name))
}
