# Prints what the block gives, or the class of what it raises.
def show(label)
  puts "#{label}: #{yield.inspect}"
rescue StandardError => error
  puts "#{label}: #{error.class}"
end

def show_message(label)
  puts "#{label}: #{yield.inspect}"
rescue StandardError => error
  puts "#{label}: #{error.class}: #{error.message.gsub(/\b\d{5}\b/, "PORT")}"
end
