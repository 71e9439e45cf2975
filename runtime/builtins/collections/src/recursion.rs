//! Comparing and hashing collections that may contain themselves.

use std::cell::Cell;
use tancho_vm::unwind::Unwind;
use tancho_vm::{Id, R, Throw, Value, guard_recursion, id};

/// Guarding costs more than most comparisons do, and a cycle is found just as well a few levels down.
const UNGUARDED_LEVELS: u32 = 3;
const RECURSIVE_HASH_CODE: i64 = 0x5e1f;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Runs a comparison of two collections, which answers `on_cycle` if it is already under way.
#[inline]
pub fn compare<T>(operation: Id, left: Value, right: Value, on_cycle: T, body: impl FnOnce() -> R<T>) -> R<T> {
    if DEPTH.get() >= UNGUARDED_LEVELS {
        return guard_recursion(operation, left, right, |again| if again { Ok(on_cycle) } else { body() });
    }
    DEPTH.set(DEPTH.get() + 1);
    let result = body();
    DEPTH.set(DEPTH.get() - 1);
    result
}

/// Runs the `hash` of a collection. Whatever holds a cycle gets one fixed code, however far it is unrolled.
pub fn hash(object: Value, body: impl FnOnce() -> R<i64>) -> R<i64> {
    guard_recursion(id!("hash"), Value::NIL, Value::NIL, |is_nested| {
        let result =
            guard_recursion(id!("hash"), object, Value::NIL, |again| if again { Err(found_cycle()) } else { body() });
        if is_nested {
            result
        } else {
            result.or_else(|throw| throw.catch(id!("%recursive_hash").into()).map(|_| RECURSIVE_HASH_CODE))
        }
    })
}

fn found_cycle() -> Throw {
    Unwind::Tagged { tag: id!("%recursive_hash").into(), value: Value::NIL }.throw()
}

/// A cycle may pass through a `hash` of the program's, which puts its fields in a new Array each time.
fn hash_of_part(part: Value) -> R<i64> {
    compare(id!("hash"), part, Value::TRUE, None, || part.hash_code().map(Some))?.ok_or_else(found_cycle)
}

/// The hash code of a sequence of parts that belong to `object`.
#[inline]
pub fn hash_sequence(object: Value, seed: i64, part_at: impl Fn(usize) -> Option<Value>) -> R<i64> {
    use tancho_vm::hashing::combine;
    let parts = || (0..).map_while(&part_at);
    match parts().try_fold(seed, |code, part| Some(combine(code, part.plain_hash_code()?))) {
        Some(code) => Ok(code),
        None => hash(object, || parts().try_fold(seed, |code, part| Ok(combine(code, hash_of_part(part)?)))),
    }
}
