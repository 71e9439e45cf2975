class Time
  def self.now = new
  def initialize = @__nanoseconds = Primitive.time_now
  def to_i = @__nanoseconds / 1_000_000_000
  def to_f = @__nanoseconds.fdiv(1_000_000_000)
  def -(other) = to_f - other.to_f
end
