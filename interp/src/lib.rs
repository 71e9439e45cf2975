//! The direct-threaded interpreter.
//!
//! Before its first run an iseq is threaded: each instruction becomes an `Op` that holds its handler's address,
//! and each handler ends by jumping to the next one's. An instruction starts with a general handler, which
//! records what it sees and then installs a specialised one, so fast paths pay nothing for the profile.
//! A call from Ruby to Ruby pushes a frame and does not recurse natively.

mod calls;
mod dispatch;
mod frames;
mod handlers;
mod known_calls;
mod operators;
pub mod profile;
mod redefinition;
pub mod symbol_blocks;
mod threading;
mod tracing;
mod unwinding;

pub use calls::{called_proc, find_forwarded, is_plain_new};
pub use frames::{LoopOutcome, Tier, install_tier, interpret, push_frame, resume};
pub use handlers::{concat, stringify};
pub use operators::on_fixnums;
pub use redefinition::changed;
pub use unwinding::{start_break, start_return};
