# Builtins that look a method up by name see their caller's refinements, however hot the caller is.
module Durations
  refine Integer do
    def minutes = self * 60
    def succ = :refined
  end
end

module Kernel
  alias answers_to? respond_to?
  alias invoke send
end

def outside(value) = [value.respond_to?(:minutes), value.answers_to?(:minutes), value.send(:succ)]

using Durations

def asks(value) = [value.respond_to?(:minutes), value.answers_to?(:minutes)]
def sends(value) = [value.send(:succ), value.invoke(:succ), value.public_send(:succ), value.method(:minutes).call]

p Array.new(5000) { [outside(2), asks(2), sends(2)] }.tally
