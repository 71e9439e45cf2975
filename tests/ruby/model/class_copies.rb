class Original
  include Comparable
  LIMIT = 3
  def self.make = new
  def to_s = "copy of " + super[0, 2]
end

Copy = Original.dup
Original.remove_method(:to_s)
p Copy.make.class, Copy.new.to_s, Copy::LIMIT, Copy.ancestors.first(2)
