require "date_core.so"

class Date
  VERSION = "3.5.1"

  def infinite? = false

  # A bound beyond every date, kept for old programs.
  class Infinity < Numeric
    def initialize(direction = 1) = @d = direction <=> 0
    def zero? = false
    def finite? = false
    def infinite? = d.nonzero?
    def nan? = d.zero?
    def abs = self.class.new
    def -@ = self.class.new(-d)
    def +@ = self.class.new(d)
    def to_f = nan? ? 0 : d * Float::INFINITY
    def coerce(other) = Numeric === other ? [-d, d] : super

    def <=>(other)
      return d <=> other.d if Infinity === other
      return d <=> other.infinite? if Float === other && other.infinite?
      return d if Numeric === other
      other.coerce(self).inject(:<=>) if other.respond_to?(:coerce)
    end

    protected attr_reader :d
  end
end
