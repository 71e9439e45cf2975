# Birds that flock: each steers by its neighbours, which are found through a grid.

class Vector
  attr_reader :x, :y

  def initialize(x, y)
    @x = x
    @y = y
  end

  ZERO = new(0.0, 0.0)

  def +(other) = Vector.new(x + other.x, y + other.y)
  def -(other) = Vector.new(x - other.x, y - other.y)
  def *(factor) = Vector.new(x * factor, y * factor)
  def /(divisor) = Vector.new(x / divisor, y / divisor)
  def length = Math.sqrt(x * x + y * y)
  def limit(most) = length > most ? self * (most / length) : self
  def wrap(size) = Vector.new(x % size, y % size)
end

module Rule
  def self.mean(vectors) = vectors.sum(Vector::ZERO) / vectors.size

  class Cohesion
    def steer(bird, others) = (Rule.mean(others.map(&:position)) - bird.position) * 0.01
  end

  class Alignment
    def steer(bird, others) = (Rule.mean(others.map(&:velocity)) - bird.velocity) * 0.1
  end

  class Separation
    def steer(bird, others)
      gaps = others.map { |other| bird.position - other.position }
      gaps.select { |gap| gap.length < 8 }.inject(Vector::ZERO, :+) * 0.05
    end
  end
end

Bird = Struct.new(:position, :velocity)

class Sky
  SIZE = 600
  SIGHT = 25
  RULES = [Rule::Cohesion, Rule::Alignment, Rule::Separation].map(&:new).freeze

  attr_reader :birds

  def initialize(count, random)
    @birds = Array.new(count) do
      Bird.new(Vector.new(random.rand * SIZE, random.rand * SIZE), Vector.new(random.rand - 0.5, random.rand - 0.5) * 4)
    end
  end

  def step
    grid = birds.group_by { |bird| cell(bird) }
    @birds = birds.map do |bird|
      others = neighbours(bird, grid)
      push = others.empty? ? Vector::ZERO : RULES.sum(Vector::ZERO) { |rule| rule.steer(bird, others) }
      velocity = (bird.velocity + push).limit(3.0)
      Bird.new((bird.position + velocity).wrap(SIZE), velocity)
    end
  end

  def order = Rule.mean(birds.map { |bird| bird.velocity / bird.velocity.length }).length

  private

  def cell(bird) = [(bird.position.x / SIGHT).floor, (bird.position.y / SIGHT).floor]

  def neighbours(bird, grid)
    column, row = cell(bird)
    nearby = (-1..1).flat_map { |across| (-1..1).flat_map { |down| grid.fetch([column + across, row + down], []) } }
    nearby.select { |other| !other.equal?(bird) && (other.position - bird.position).length < SIGHT }
  end
end

sky = Sky.new(400, Random.new(8))
1.upto(100) do |step|
  sky.step
  puts format("step %3d: order %.4f", step, sky.order) if step % 20 == 0
end
