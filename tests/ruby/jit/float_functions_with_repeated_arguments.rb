# A hot call keeps its recent results. They must be those of the first, interpreted calls, down to the sign of zero.
ARGUMENTS = [0.0, -0.0, 0.5, 2.0, 1e-320, 1e300, Float::INFINITY, *(1..300).map { it / 7.0 }].freeze

def results(float, power) = [Math.sin(float), Math.cos(float), Math.exp(float), Math.log(float), float**power, float**-3]
def bits(float, power) = results(float, power).map { it.nan? ? "NaN" : [it].pack("G") }

expected = [0.5, 2.4].product(ARGUMENTS).map { |power, float| [float, power, bits(float, power)] }
p 12.times.all? { expected.all? { |float, power, wanted| bits(float, power) == wanted } }
6000.times { results(it + 0.25, 0.5) }
p expected.all? { |float, power, wanted| bits(float, power) == wanted }
p results(-0.0, 0.5)
