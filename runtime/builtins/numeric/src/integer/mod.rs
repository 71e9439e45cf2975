//! Integer. Fixnums take a direct path, and everything else goes through `IBig`.

pub mod arithmetic;
mod bits;
pub mod convert;
pub mod divisors;
