# An exception's own `set_backtrace` filters the backtrace, whoever raised it.
class ZeroDivisionError
  def set_backtrace(lines) = super(["filtered #{lines.class}"])
end

[-> { 1 / 0 }, -> { raise ZeroDivisionError }].each do |attempt|
  attempt.call
rescue ZeroDivisionError => error
  p error.backtrace
end
