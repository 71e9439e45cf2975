outer = Module.new
outer::Inner = Class.new
p outer.name, outer::Inner.name.end_with?(">::Inner")
outer.set_temporary_name("sketch<1>")
p outer::Inner.name
Named = outer
p outer.name, outer::Inner.name
Again = outer
p outer.name
