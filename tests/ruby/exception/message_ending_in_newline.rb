["one", "one\n", "one\ntwo", "one\ntwo\n"].each do |message|
  error = RuntimeError.new(message)
  error.set_backtrace(["inner", "outer"])
  p error.full_message(highlight: false), error.full_message(highlight: false, order: :bottom)
end
