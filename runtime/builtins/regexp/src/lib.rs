//! Regexp and MatchData.
