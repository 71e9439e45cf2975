//! The rounding mode, digit limit and trapped exceptions of the current fiber. The prelude keeps them.

use super::rounding::Rounding;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tancho_vm::{R, Value, bail, id, primitive, ruby, send};

/// Few programs change a setting, and the others need not ask.
static HAS_CHANGED: AtomicBool = AtomicBool::new(false);

/// By the numbers of `BigDecimal::EXCEPTION_INFINITY` and its siblings.
#[derive(Clone, Copy)]
pub enum Trap {
    Infinity = 1,
    NaN = 2,
    Underflow = 4,
    ZeroDivide = 16,
}

#[derive(Clone, Copy)]
pub struct Context {
    pub rounding: Rounding,
    /// Zero for none.
    pub limit: usize,
    traps: i64,
}

impl Context {
    const DEFAULT: Context = Context { rounding: Rounding::HalfUp, limit: 0, traps: 0 };
    pub const TRAPPING: Context = Context { traps: -1, ..Context::DEFAULT };

    #[inline]
    pub fn current() -> R<Context> {
        if HAS_CHANGED.load(Relaxed) { Context::of_fiber() } else { Ok(Context::DEFAULT) }
    }

    fn of_fiber() -> R<Context> {
        let settings = send(primitive!(Decimals), id!("settings"), &[])?.to_ary()?;
        let [rounding, limit, traps] = [0, 1, 2].map(|index| settings.at(index).as_fixnum().unwrap_or_default());
        Ok(Context {
            rounding: Rounding::numbered(rounding).unwrap_or(Rounding::HalfUp),
            limit: limit.max(0) as usize,
            traps,
        })
    }

    pub fn signal(self, trap: Trap, message: &str) -> R<()> {
        if self.traps & trap as i64 != 0 {
            bail!(FLOAT_DOMAIN_ERROR, "{message}");
        }
        Ok(())
    }

    /// A count of digits that is not zero takes the limit's place.
    pub fn with_digits(self, count: usize) -> Context {
        if count == 0 { self } else { Context { limit: count, ..self } }
    }
}

#[ruby("Primitive::Decimals.note_change", library = "bigdecimal")]
fn note_change(_: Value) {
    HAS_CHANGED.store(true, Relaxed);
}
