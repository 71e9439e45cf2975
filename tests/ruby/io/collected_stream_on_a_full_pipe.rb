# Collecting a stream whose output has no room yet holds up nobody.
reader, writer = IO.pipe
nil until writer.write_nonblock("x" * 4096, exception: false) == :wait_writable
Thread.new { writer.dup.tap { it.sync = false }.write("y") }.join
3.times { GC.start }
p reader.readpartial(4096).squeeze
