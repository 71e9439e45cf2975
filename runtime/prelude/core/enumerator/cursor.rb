# The position of an external enumeration: a Fiber that runs `each`, and the values that it has yielded ahead.
class Primitive::Enumerators::Cursor
  def initialize(enumerator)
    @enumerator = enumerator
    @fiber = @ahead = @fed = @stop = @ending = nil
  end

  def started? = @fiber ? true : false

  def peek = @ahead ||= advance

  def take
    values = @ahead || advance
    @ahead = nil
    values
  end

  def feed(value)
    raise TypeError, "feed value already set" if @fed
    @fed = [value]
    nil
  end

  private

  def advance
    unless @stop
      @fiber = start unless @fiber&.alive?
      values = @fiber.resume
      return values unless @stop
      @fiber = @fed = nil
    end
    ending = StopIteration.new(@ending ? @ending.message.dup : +"iteration reached an end")
    Primitive::Collections.set_field(ending, :"%result", @stop[0])
    raise ending, cause: @ending if @ending
    raise @ending = ending
  end

  def start
    Fiber.new(blocking: true) do
      result = dispatch(@enumerator).each do |*values|
        Fiber.yield(values)
        fed, @fed = @fed, nil
        fed&.first
      end
      @stop = [result]
    end
  end
end
