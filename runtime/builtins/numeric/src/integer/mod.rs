//! Integer. Fixnums take a direct path, and everything else goes through `BigInt`.

pub mod arithmetic;
mod bits;
pub mod convert;
mod divisors;
