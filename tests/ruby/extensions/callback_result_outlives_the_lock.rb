# Another thread collects while a callback's result is only in an unlocked frame. CRuby can lose it here.
require_relative "support"
require compile("unlocked")
require "io/nonblock"

from_holder, says_ready = IO.pipe
awaits_release, to_holder = IO.pipe
awaits_release.nonblock = false
holder = Thread.new { result_after_wait(says_ready.fileno, awaits_release.fileno) { "kept #{to_holder.closed?}" } }
from_holder.read(1)
3.times { GC.start; Array.new(10_000) { "other #{it}" } }
to_holder.write(".")
p holder.value
