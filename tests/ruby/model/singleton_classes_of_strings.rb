def attempt
  yield
  p :allowed
rescue TypeError, FrozenError => error
  p error.class
end

[-"shared", "own".dup.freeze].each do |text|
  attempt { text.singleton_class }
  attempt { class << text; end }
  attempt { def text.size = 0 }
  attempt { text.instance_eval("def size = 0") }
  attempt { text.instance_eval { size } }
end

def Warning.warn(message, category: nil) = puts(message[/literal string will be frozen/])
Warning[:deprecated] = true
literal = "literal"
class << literal; end
puts "opened"
literal << "!"
