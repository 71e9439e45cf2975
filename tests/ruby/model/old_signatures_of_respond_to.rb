def Warning.warn(message, category: nil) = puts(message.gsub(__FILE__, "FILE"))

def attempt
  p yield
rescue StandardError, SyntaxError => error
  puts "#{error.class}: #{error.message}"
end

class Short
  def respond_to?(name) = false
end

class Long
  def respond_to?(name, all, more) = false
end

Warning[:deprecated] = true
[Short.new].flatten
attempt { [Long.new].flatten }
