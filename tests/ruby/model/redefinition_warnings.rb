def Warning.warn(message, category: nil) = puts(message.gsub(__FILE__, "FILE"))

$VERBOSE = true
module Tools
  def first = 1
  def second = 2
  alias first second

  def quiet = 1
  alias quiet quiet
  def quiet = 2

  def twice = 1
  module_function :twice, :twice
  private_constant
end

$VERBOSE = false
Warning[:performance] = true
class Array
  alias old_size size
  def size = old_size
  def size = old_size + 0
  def sample = first
end
