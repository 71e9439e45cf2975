//! Module, Class and Refinement.

mod ancestry;
mod class_variables;
mod constants;
mod creation;
mod definition;
pub(super) mod listing;
mod refinement;
mod visibility;

pub(super) use ancestry::{include, mix_in};
pub(super) use constants::autoload;
pub use creation::copy_singleton;
pub(super) use definition::define_from;
pub(super) use refinement::{activate, any_refinement_is_used};
pub(super) use visibility::change_visibility;
