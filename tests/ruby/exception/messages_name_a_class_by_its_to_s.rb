def attempt
  p yield
rescue StandardError, SyntaxError => error
  puts "#{error.class}: #{error.message}"
end

widget = Class.new { def self.to_s = "Widget" }.new
attempt { [].first(widget) }
attempt { 1 + widget }
attempt { 1.5 < widget }
attempt { "".clone(freeze: widget) }
begin
  widget.freeze.instance_variable_set(:@size, 1)
rescue FrozenError => error
  puts error.message[/\A[^:]+/]
end
