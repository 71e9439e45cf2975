//! A Time's state and calendar fields. The prelude makes Times, and reads the arguments that describe them.

mod calendar;
mod parse;
mod strftime;
mod strptime;
mod zone;
mod zone_names;

use calendar::Civil;
use std::time::{SystemTime, UNIX_EPOCH};
use tancho_numeric::{Int, floor_divmod, rational_parts};
use tancho_vm::builtin::FromValue;
use tancho_vm::class::{self, Allocator};
use tancho_vm::{Gc, Id, Module, R, Str, Value, bail, id, primitive, ruby, send, trace_fields};

const BILLION: i64 = 1_000_000_000;

#[derive(Clone, Copy, Default)]
struct Time {
    /// Since the epoch, as an Integer or Rational. Nil until the Time is initialised.
    nanoseconds: Value,
    /// `:utc`, `:local`, `:fixed`, or `:object` for a zone object.
    kind: Value,
    /// Seconds east, as an Integer or Rational.
    offset: Value,
    /// A name, a zone object or nil.
    zone: Value,
    is_dst: bool,
    leap: zone::Leap,
}

trace_fields!(Time { nanoseconds, kind, offset, zone });

pub fn init() {
    class::TIME.set_allocator(Allocator::Custom(|class| Ok(Gc::new(class, Time::default()).value())));
}

impl FromValue for Time {
    #[inline]
    fn from_value(value: Value) -> R<Time> {
        let time = *Gc::<Time>::from_value(value)?;
        if time.nanoseconds.is_nil() {
            bail!(TYPE_ERROR, "uninitialized {}", value.class());
        }
        Ok(time)
    }
}

fn ratio(exact: Value) -> (Int, Int) {
    rational_parts(exact).unwrap_or_else(|| (Int::of(exact).unwrap_or(Int::Small(0)), Int::Small(1)))
}

/// An Integer or Rational divided by `divisor`: the floor, and the whole part of the rest.
fn divide(exact: Value, divisor: i64) -> (Value, i64) {
    if let Some(small) = exact.as_fixnum() {
        return (small.div_euclid(divisor).into(), small.rem_euclid(divisor));
    }
    let (numerator, denominator) = ratio(exact);
    if let (Int::Small(top), Int::Small(bottom)) = (numerator, denominator) {
        return divide(top.div_euclid(bottom).into(), divisor);
    }
    let (quotient, rest) = floor_divmod(&floor_divmod(&numerator.big(), &denominator.big()).0, &divisor.into());
    (quotient.into(), rest.try_into().unwrap_or_default())
}

impl Time {
    fn seconds(self) -> Value {
        divide(self.nanoseconds, BILLION).0
    }

    fn civil(self) -> R<Civil> {
        let mut civil = match self.nanoseconds.as_fixnum().zip(self.offset.as_fixnum()) {
            Some((nanoseconds, offset)) => {
                Civil::at((nanoseconds.div_euclid(BILLION) + offset - self.leap.count).into())
            }
            None => {
                let details = [self.nanoseconds, self.offset, self.leap.count.into()];
                Civil::at(divide(send(primitive!(Times), id!("wall_nanoseconds"), &details)?, BILLION).0)
            }
        };
        civil.second += i64::from(self.leap.is_now);
        Ok(civil)
    }
}

#[ruby("Primitive::Times.now")]
fn now(_: Value) -> i128 {
    match SystemTime::now().duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    }
}

/// A Date that has no day yet.
#[ruby("Primitive::Dates.blank", library = "date")]
fn blank_date(_: Value, class: Module) -> Value {
    class.new_object()
}

/// A Time without a zone yet.
#[ruby("Primitive::Times.new")]
fn new(_: Value, class: Module, nanoseconds: Value) -> Gc<Time> {
    Gc::new(class, Time { nanoseconds, ..Time::default() })
}

#[ruby("Primitive::Times.set_up")]
fn initialize(_: Value, time: Gc<Time>, nanoseconds: Value) -> R<Gc<Time>> {
    if !time.nanoseconds.is_nil() {
        bail!(TYPE_ERROR, "already initialized {}", time.value().class());
    }
    time.value().check_frozen()?;
    time.edit().nanoseconds = nanoseconds;
    Ok(time)
}

#[ruby("Time#initialize_copy")]
fn initialize_copy(this: Gc<Time>, source: Time) -> R<Gc<Time>> {
    this.value().check_frozen()?;
    *this.edit() = source;
    Ok(this)
}

#[ruby("Primitive::Times.set_zone")]
fn set_zone(_: Value, time: Gc<Time>, kind: Value, offset: Value, zone: Value, is_dst: bool) -> R<Gc<Time>> {
    time.value().check_frozen()?;
    *time.edit() = Time { kind, offset, zone, is_dst, leap: zone::leap_at(time.seconds()), ..*time };
    Ok(time)
}

#[ruby("Primitive::Times.copy_zone")]
fn copy_zone(_: Value, time: Gc<Time>, model: Time) -> Gc<Time> {
    *time.edit() = Time { nanoseconds: time.nanoseconds, ..model };
    time
}

#[ruby("Primitive::Times.set_local")]
fn set_local(this: Value, time: Gc<Time>) -> R<Gc<Time>> {
    let rule = zone::rule_at(time.seconds());
    set_zone(this, time, id!("local").into(), rule.offset.into(), rule.name.value(), rule.is_dst)
}

/// Corrects a Time that was made from its fields, of which `second` was one, as if there were no leap seconds.
#[ruby("Primitive::Times.add_leap_seconds")]
fn add_leap_seconds(_: Value, time: Gc<Time>, second: Value) -> R<Gc<Time>> {
    zone::follow_environment();
    if zone::leap_at(time.seconds()).count != 0 {
        let sum = |left: Value, right: i64| send(left, id!("+").closed(), &[right.into()]);
        // A sixtieth second has the count of the one before it.
        let earlier = sum(time.seconds(), -i64::from(second.is_a(class::NUMERIC) && second.to_f64()? >= 60.0))?;
        let count = zone::leap_at(sum(earlier, zone::leap_at(earlier).count)?).count;
        let nanoseconds = sum(time.nanoseconds, count * BILLION)?;
        time.edit().nanoseconds = nanoseconds;
    }
    time.edit().leap = zone::leap_at(time.seconds());
    Ok(time)
}

#[ruby("Primitive::Times.nanoseconds")]
fn nanoseconds(_: Value, time: Time) -> Value {
    time.nanoseconds
}

#[ruby("Primitive::Times.kind")]
fn kind(_: Value, time: Time) -> Value {
    time.kind
}

#[ruby("Time#to_i", "Time#tv_sec")]
fn to_i(this: Time) -> Value {
    this.seconds()
}

#[ruby("Time#nsec", "Time#tv_nsec")]
fn nsec(this: Time) -> i64 {
    divide(this.nanoseconds, BILLION).1
}

#[ruby("Time#usec", "Time#tv_usec")]
fn usec(this: Time) -> i64 {
    nsec(this) / 1000
}

#[ruby("Time#utc_offset", "Time#gmt_offset", "Time#gmtoff")]
fn utc_offset(this: Time) -> Value {
    this.offset
}

#[ruby("Time#dst?", "Time#isdst")]
fn is_dst(this: Time) -> bool {
    this.is_dst
}

#[ruby("Time#utc?", "Time#gmt?")]
fn is_utc(this: Time) -> bool {
    this.kind == id!("utc").into()
}

#[ruby("Time#zone")]
fn zone(this: Time) -> Value {
    if is_utc(this) {
        Str::ascii("UTC").value()
    } else {
        this.zone.cast::<Str>().map_or(this.zone, |name| name.copy().value())
    }
}

macro_rules! fields {
    ($($field:ident: [$($name:tt),*],)*) => {$(
        #[ruby($($name),*)]
        fn $field(this: Time) -> R {
            Ok(this.civil()?.$field.into())
        }
    )*};
}

fields! {
    year: ["Time#year"],
    month: ["Time#mon", "Time#month"],
    day: ["Time#mday", "Time#day"],
    hour: ["Time#hour"],
    minute: ["Time#min"],
    second: ["Time#sec"],
    weekday: ["Time#wday"],
    day_of_year: ["Time#yday"],
}

/// Marshal writes a dump's hidden variables under their bare names.
fn hidden(name: Id) -> Id {
    Id::new(&format!("%{name}"))
}

#[ruby("Time.utc", "Time.gm")]
fn utc(class: Value, args: &[Value]) -> R {
    send(primitive!(Times), id!("utc"), &[class, tancho_vm::Array::from_slice(args).value()])
}

#[ruby("Time._load", private)]
fn load(class: Value, dump: Str) -> R {
    send(primitive!(Times), id!("load"), &[class, dump.value()])
}

#[ruby("Primitive::Times.annotate")]
fn annotate(_: Value, dump: Value, name: Id, detail: Value) {
    dump.init_ivar(hidden(name), detail);
}

#[ruby("Primitive::Times.annotation")]
fn annotation(_: Value, dump: Value, name: Id) -> Value {
    dump.ivar(hidden(name))
}
