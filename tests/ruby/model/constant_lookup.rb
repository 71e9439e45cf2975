def attempt
  p yield
rescue NameError => error
  puts error.message
end

LEVEL = :top
module Mixin
  LEVEL = :mixin
  SECRET = 1
  private_constant :SECRET
end

module Outer
  LEVEL = :outer
  class Inner
    include Mixin
    def self.level = LEVEL
    def self.secret = SECRET
  end
end

attempt { Outer::Inner.level }
attempt { Outer::Inner::LEVEL }
attempt { Outer::Inner.secret }
attempt { Outer::Inner::SECRET }
attempt { Outer::Inner::String }
attempt { Outer::Inner.class_eval { LEVEL } }
attempt { Outer::Inner.class_eval("LEVEL") }
attempt { Object.const_get("Outer::Inner::LEVEL") }
attempt { Object.const_get("Outer::inner") }
