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

pub(crate) fn may_use_block(node: &DefNode) -> bool {
    let takes_block = node.parameters().is_some_and(|list| {
        list.block().is_some() || list.keyword_rest().is_some_and(|rest| rest.as_forwarding_parameter_node().is_some())
    });
    let text = node.location().as_slice();
    takes_block || KEYWORDS.iter().any(|keyword| keyword.find(text).is_some())
}

pub(crate) fn remember(names: &[Id]) {
    if let Ok(mut users) = USERS.lock() {
        users.extend(names);
    }
}

/// Whether any method of this name that has been parsed may use its block.
pub fn is_block_used_under(name: Id) -> bool {
    USERS.lock().is_ok_and(|users| users.contains(&name))
}
