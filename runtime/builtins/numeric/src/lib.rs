//! Integer, Float, Rational, Complex, Math and Random.
