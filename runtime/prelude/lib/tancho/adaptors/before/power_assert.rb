# It takes an engine that has TracePoint to have RubyVM too.
# This is how it refuses an engine that it cannot use, and test-unit then does without it.
raise LoadError, "power_assert needs RubyVM, which Tancho does not have"
