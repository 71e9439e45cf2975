def Warning.warn(message, category: nil) = puts(message.gsub(__FILE__, "FILE"))

add = ->(x, y, &block) { block.call(x + y) }.curry
p add.call(1) { :unused }.call(2) { it * 10 }
