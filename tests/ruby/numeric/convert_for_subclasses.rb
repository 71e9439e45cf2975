class Ratio < Rational; end
class Point < Complex; end

ratio, point = Ratio.send(:convert, 3, 6), Point.send(:convert, 1, 2)
p ratio, ratio.class, point, (point + 1).class
p Marshal.load(Marshal.dump([ratio, point])).map(&:class)
