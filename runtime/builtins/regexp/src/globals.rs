//! `$~` and the variables that are views of it.

use crate::Match;
use tancho_vm::globals::define_virtual;
use tancho_vm::{Gc, R, Str, Value, frame};

pub fn define() {
    define_virtual("$~", || Ok(frame::last_match()), Some(assign));
    define_virtual("$&", || view(|last| last.text(0)), None);
    define_virtual("$`", || view(|last| Some(last.before())), None);
    define_virtual("$'", || view(|last| Some(last.after())), None);
    define_virtual("$+", || view(Match::last_capture), None);
}

fn assign(value: Value) -> R<()> {
    if !value.is_nil() && !value.is::<Gc<Match>>() {
        return Err(value.wrong_type("MatchData"));
    }
    frame::set_last_match(value);
    Ok(())
}

fn view(part: fn(&Match) -> Option<Str>) -> R {
    Ok(frame::last_match().cast::<Gc<Match>>().and_then(|last| part(&last)).into())
}
