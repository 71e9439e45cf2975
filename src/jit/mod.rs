//! Connects the JIT to the command line and to Ruby.

#[cfg(not(feature = "jit"))]
mod absent;
#[cfg(feature = "jit")]
mod builtins;
#[cfg(feature = "jit")]
mod session;

#[cfg(not(feature = "jit"))]
pub use absent::{finish, start};
#[cfg(feature = "jit")]
pub use session::{finish, start};
