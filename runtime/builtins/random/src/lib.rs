//! Random generators, their seeds and their state. A seed gives the same sequence as in CRuby.

mod array;
mod draw;
mod twister;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use std::cell::Cell;
use tancho_numeric::Int;
use tancho_vm::builtin::FromValue;
use tancho_vm::class::{self, Allocator};
use tancho_vm::number::from_half_words;
use tancho_vm::{Array, Gc, R, Str, Value, bail, error, heap, ruby, trace_fields};
use twister::{Twister, WORDS};

struct Random {
    seed: Value,
    twister: Box<Twister>,
}

trace_fields!(Random { seed }, outside_bytes = |_| size_of::<Twister>());

impl Random {
    fn new(seed: Int) -> Random {
        Random { seed: seed.value(), twister: Box::new(Twister::new(&half_words(&seed.big()))) }
    }
}

/// The 32-bit digits of the magnitude, the lowest first.
fn half_words(number: &IBig) -> Vec<u32> {
    let halves = number.as_sign_words().1.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
    halves.take(number.bit_len().div_ceil(32)).collect()
}

tancho_vm::shared! {
    static DEFAULT: Cell<Option<Gc<Random>>> = const { Cell::new(None) };
    /// Whether the default generator has a seed of this process.
    static IS_SEEDED: Cell<bool> = const { Cell::new(false) };
}

pub fn init() {
    class::RANDOM.set_allocator(Allocator::Custom(|class| Ok(Gc::new(class, Random::new(Int::Small(0))).value())));
    let formatter = class::define_module("Random::Formatter");
    let base = class::define("Random::Base", class::OBJECT);
    base.set_allocator(Allocator::Undefined);
    class::RANDOM.adopt_superclass(base);
    for class in [base, base.metaclass()] {
        class.include(formatter).expect("no cycle among fresh modules");
    }
}

#[inline]
fn default_generator() -> R<Gc<Random>> {
    DEFAULT.get().filter(|_| IS_SEEDED.get()).map_or_else(seed_default_generator, Ok)
}

#[cold]
fn seed_default_generator() -> R<Gc<Random>> {
    extern "C" fn forget_seed() {
        IS_SEEDED.set(false);
    }
    let generator = DEFAULT.get().unwrap_or_else(|| {
        // SAFETY: the handler only stores a flag.
        unsafe { libc::pthread_atfork(None, None, Some(forget_seed)) };
        heap::keep_forever(Gc::new(class::RANDOM, Random::new(Int::Small(0))))
    });
    DEFAULT.set(Some(generator));
    reseed(generator, None)?;
    IS_SEEDED.set(true);
    Ok(generator)
}

fn check_size(size: i64) -> R<usize> {
    let size = usize::try_from(size).map_err(|_| error!(ARGUMENT_ERROR, "negative string size (or size too big)"))?;
    Str::check_len(size).map(|()| size)
}

fn system_bytes(size: usize) -> R<Vec<u8>> {
    let mut bytes = vec![0; size];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(|_| error!(RUNTIME_ERROR, "failed to get urandom"))
}

#[ruby("Random.urandom")]
fn urandom(_: Value, size: i64) -> R<Str> {
    Ok(Str::binary(&system_bytes(check_size(size)?)?))
}

#[ruby("Random.new_seed")]
fn new_seed(_: Value) -> R {
    Ok(UBig::from_le_bytes(&system_bytes(16)?).into())
}

fn reseed(generator: Gc<Random>, seed: Option<Int>) -> R<()> {
    let seed = seed.map_or_else(|| Int::from_value(new_seed(Value::NIL)?), Ok)?;
    *generator.edit() = Random::new(seed);
    Ok(())
}

#[ruby("Random::Base#initialize")]
fn initialize(this: Gc<Random>, seed: Option<Value>) -> R<()> {
    this.value().check_frozen()?;
    reseed(this, seed.map(Int::from_value).transpose()?)
}

#[ruby("Random#initialize_copy")]
fn initialize_copy(this: Gc<Random>, source: Gc<Random>) -> R<Gc<Random>> {
    this.value().check_frozen()?;
    *this.edit() = Random { seed: source.seed, twister: source.twister.clone() };
    Ok(this)
}

#[ruby("Random.srand")]
fn srand(_: Value, seed: Option<Int>) -> R {
    let generator = default_generator()?;
    let previous = generator.seed;
    reseed(generator, seed).map(|()| previous)
}

#[ruby("Kernel#srand", module_function)]
fn kernel_srand(this: Value, seed: Option<Int>) -> R {
    srand(this, seed)
}

/// A Random itself, or the default generator for the class.
fn generator_of(receiver: Value) -> R<Gc<Random>> {
    receiver.cast().map_or_else(default_generator, Ok)
}

#[ruby("Random::Base#seed", "Random.seed")]
fn seed(this: Value) -> R {
    Ok(generator_of(this)?.seed)
}

#[ruby("Random::Base#bytes", "Random.bytes")]
fn bytes(this: Value, size: i64) -> R<Str> {
    let (size, generator) = (check_size(size)?, generator_of(this)?);
    let words = std::iter::repeat_with(|| generator.edit().twister.next_word().to_le_bytes());
    Ok(Str::binary(&words.flatten().take(size).collect::<Vec<u8>>()))
}

#[ruby("Random#==")]
fn equals(this: Gc<Random>, other: Value) -> R<bool> {
    match other.cast::<Gc<Random>>() {
        Some(that) if this.value().class() == other.class() && this.twister == that.twister => {
            this.seed.equals(that.seed)
        }
        _ => Ok(false),
    }
}

#[ruby("Random#state", "Random.state", private)]
fn state(this: Value) -> R {
    Ok(from_half_words(&generator_of(this)?.twister.state).into())
}

#[ruby("Random#left", "Random.left", private)]
fn left(this: Value) -> R<usize> {
    Ok(WORDS + 1 - generator_of(this)?.twister.position)
}

#[ruby("Random#marshal_dump", private)]
fn marshal_dump(this: Gc<Random>) -> R<Array> {
    Ok(Array::from_slice(&[state(this.value())?, left(this.value())?.into(), this.seed]))
}

#[ruby("Random#marshal_load", private)]
fn marshal_load(this: Gc<Random>, dump: Array) -> R<Gc<Random>> {
    this.value().check_frozen()?;
    if !(1..=3).contains(&dump.len()) {
        bail!(ARGUMENT_ERROR, "wrong dump data");
    }
    let words = half_words(&dump.at(0).to_integer()?.as_bigint().unwrap_or_default());
    let left = dump.get(1).map_or(Ok(1), Value::to_i64)?;
    if !(1..=WORDS as i64).contains(&left) {
        bail!(ARGUMENT_ERROR, "wrong value");
    }
    let seed = dump.get(2).map_or(Ok(0.into()), Value::to_integer)?;
    let state = std::array::from_fn(|at| words.get(at).copied().unwrap_or(0));
    *this.edit() = Random { seed, twister: Box::new(Twister { state, position: WORDS + 1 - left as usize }) };
    Ok(this)
}
