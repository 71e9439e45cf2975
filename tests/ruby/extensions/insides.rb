require_relative "support"
require compile("insides")
Warning[:experimental] = false

[IO::Buffer.new(6), IO::Buffer.new(6, IO::Buffer::MAPPED)].each do |buffer|
  buffer.set_string("tancho")
  p capitalize(buffer.slice(1, 3)), contents(buffer)
end
text = "crane" * 100
copy = text.dup
IO::Buffer.for(text) { capitalize(it) }
p text[0, 5], copy[0, 5], capitalize(IO::Buffer.new(0)) == -Errno::EAGAIN::Errno
failure { capitalize(IO::Buffer.for("fixed")) }
failure { contents("text") }

p look_up({}, 1), look_up({ "a" => 1, [2] => 3 }, [2]), look_up((1..100).to_h { [it, -it] }, 77)
p look_up({ [2] => 3 }.compare_by_identity, [2])
p search('(\d+)-', "née 2024-01"), search("(x)", "y"), search("(", "y")
p new_class(Array).then { [it.name, it.superclass] }, try_load("#{FOLDER}/absent.rb")
p nameless_variable
