//! The libraries that are native in CRuby.
